/** What the user chose. Each setting has its own storage key, so two pages never undo each other. */

export const LABELS = ["hate", "abusive", "gambling"] as const;
export type Label = (typeof LABELS)[number];
export type Sensitivity = "lenient" | "balanced" | "strict";
export type Site = "youtube" | "x";

export interface Settings extends Record<Label | Site, boolean> {
  enabled: boolean;
  sensitivity: Sensitivity;
  style: "blur" | "collapse";
  language: "auto" | "id" | "en";
  badge: boolean;
  blockedWords: string[];
  allowedWords: string[];
  trustedAuthors: string[];
}

export const DEFAULTS: Settings = {
  enabled: true,
  sensitivity: "balanced",
  hate: true,
  abusive: true,
  gambling: true,
  youtube: true,
  x: true,
  style: "blur",
  language: "auto",
  badge: true,
  blockedWords: [],
  allowedWords: [],
  trustedAuthors: [],
};

export interface Server {
  origin: string;
  key: string;
  /** Whether the key may send pages and corrections, besides asking for verdicts. */
  canSubmit: boolean;
}

/** A blurred comment that the user called harmless. */
export interface Correction {
  text: string;
  site: Site;
  sent: boolean;
}

export interface Stored extends Settings {
  server: Server | null;
  corrections: Correction[];
}

/** The version of `Stored`, written at install for later releases to migrate from. */
export const STORAGE_FORMAT = 1;

export function loadSettings(): Promise<Settings> {
  return chrome.storage.local.get<Settings>(DEFAULTS);
}

export function loadStored(): Promise<Stored> {
  return chrome.storage.local.get<Stored>({ ...DEFAULTS, server: null, corrections: [] });
}

export function save(changes: Partial<Stored>): Promise<void> {
  return chrome.storage.local.set(changes);
}

export function onChange(listener: () => void): void {
  chrome.storage.local.onChanged.addListener(listener);
}
