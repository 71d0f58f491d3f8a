import type { Settings } from "../settings";
import { en } from "./en";
import { id } from "./id";

export type Key = keyof typeof en;
export const MESSAGES: Record<"en" | "id", Record<Key, string>> = { en, id };

export interface Translate {
  /** `value` replaces the `{}` in the sentence. */
  (key: Key, value?: string | number): string;
  language: keyof typeof MESSAGES;
}

export function translator(choice: Settings["language"]): Translate {
  const preferred = navigator.languages.some((tag) => /^(id|in|ms|jv|su)\b/.test(tag))
    ? "id"
    : "en";
  const language = choice === "auto" ? preferred : choice;
  const t = (key: Key, value: string | number = ""): string =>
    MESSAGES[language][key].replace("{}", () => String(value));
  return Object.assign(t, { language } as const);
}
