/** The programs that the tests drive: named by a variable, or else found where they usually are. */

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { PROJECT } from "../../scripts/paths";

function find(variable: string, ...candidates: string[]): string {
  const path = process.env[variable] ?? candidates.find((candidate) => existsSync(candidate));
  if (!path)
    throw new Error(`No program was found for ${variable}: install it, or set that to its path.`);
  return path;
}

const onPath = (...names: string[]): string[] =>
  names.flatMap((name) =>
    (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)),
  );

export const chromiumPath = (): string =>
  find("TIRAI_TEST_CHROMIUM", ...onPath("chromium", "chromium-browser"));

export const firefoxPath = (): string =>
  find("TIRAI_TEST_FIREFOX", ...onPath("firefox-esr", "firefox"));

export const pythonPath = (): string =>
  find(
    "TIRAI_TEST_PYTHON",
    join(PROJECT, ".venv/bin/python"),
    join(PROJECT, ".venv/Scripts/python.exe"),
  );

/** The environment without the developer's own Tirai settings. */
export const cleanEnvironment = (): NodeJS.ProcessEnv =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("TIRAI_")));
