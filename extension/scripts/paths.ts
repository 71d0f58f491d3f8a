import { join } from "node:path";

export const EXTENSION = join(import.meta.dirname, "..");
export const PROJECT = join(EXTENSION, "..");
export const DIST = join(EXTENSION, "dist");
export const MODEL = join(PROJECT, "shared/tirai/weights/default.tirai");
