import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { DIST } from "../../scripts/paths";
import { Model } from "../../src/model/model";

let loading: Promise<Model> | undefined;

/** The model of the built extension, run by onnxruntime-web in Node. */
export function builtModel(): Promise<Model> {
  loading ??= Model.load(
    async (name) => new Uint8Array(await readFile(join(DIST, "chrome/model", name))).buffer,
  );
  return loading;
}
