import { loadStored, onChange, type Stored } from "../settings";

let cached: Promise<Stored> | undefined;

onChange(() => {
  cached = undefined;
});

/** The stored settings: the same object until one of them changes. */
export function stored(): Promise<Stored> {
  cached ??= loadStored();
  return cached;
}
