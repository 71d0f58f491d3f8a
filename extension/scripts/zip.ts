/** Packs each build for its store, and the source that Mozilla asks for with bundled code. */

import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { zipSync } from "fflate";
import { version } from "../package.json";
import { BROWSERS } from "./manifest";
import { DIST, EXTENSION, MODEL, PROJECT } from "./paths";

const LARGEST_BYTES = 15_000_000;
const SOURCES = [
  "src",
  "scripts",
  "package.json",
  "package-lock.json",
  "tsconfig.json",
  "NOTICE.txt",
];

function filesIn(path: string): string[] {
  if (statSync(path).isFile()) return [path];
  return readdirSync(path)
    .sort()
    .flatMap((name) => filesIn(join(path, name)));
}

function pack(name: string, root: string, paths: string[]): void {
  const members = paths
    .flatMap(filesIn)
    .map((path) => [relative(root, path).replaceAll(sep, "/"), readFileSync(path)]);
  const zip = zipSync(Object.fromEntries(members), { mtime: "2027-01-01T00:00" });
  const file = `tirai-${version}-${name}.zip`;
  const size = `${(zip.length / 1e6).toFixed(1)} MB`;
  if (zip.length > LARGEST_BYTES) throw new Error(`${file} would be ${size}; the limit is 15 MB.`);
  writeFileSync(join(DIST, file), zip);
  console.log(`Packed dist/${file}, ${size}`);
}

for (const browser of BROWSERS) pack(browser, join(DIST, browser), [join(DIST, browser)]);
pack("source", PROJECT, [
  ...SOURCES.map((path) => join(EXTENSION, path)),
  MODEL,
  join(PROJECT, "LICENSE"),
]);
