/** Writes dist/chrome and dist/firefox, which differ only in their manifests. */

import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { Resvg } from "@resvg/resvg-js";
import { type BuildOptions, build } from "esbuild";
import { strFromU8, unzipSync } from "fflate";
import { MESSAGES } from "../src/i18n";
import { FORMAT, type Manifest } from "../src/model/bundle";
import { BROWSERS, ICON_SIZES, manifest } from "./manifest";
import { DIST, EXTENSION, MODEL, PROJECT } from "./paths";

const PAGES = ["popup", "options", "welcome"];
const COPIED = [
  ...PAGES.map((page) => `src/pages/${page}.html`),
  "src/icon.svg",
  "NOTICE.txt",
  "node_modules/onnxruntime-web/dist/ort-wasm-simd-threaded.wasm",
];

const files = new Map<string, Uint8Array | string>();

/** Not minified, so that a store's reviewer or a user can read what runs. */
async function bundle(
  format: BuildOptions["format"],
  entries: Record<string, string>,
): Promise<void> {
  const { outputFiles } = await build({
    absWorkingDir: EXTENSION,
    entryPoints: Object.entries(entries).map(([from, out]) => ({ in: from, out })),
    outdir: DIST,
    format,
    bundle: true,
    write: false,
    charset: "utf8",
    target: ["chrome126", "firefox140"],
  });
  for (const { path, contents } of outputFiles) files.set(basename(path), contents);
}

function addModel(): void {
  const members = unzipSync(readFileSync(MODEL));
  const { format }: Manifest = JSON.parse(strFromU8(members["model.json"]!));
  if (format !== FORMAT) {
    throw new Error(
      `${MODEL} is a model of format ${format}; the extension reads format ${FORMAT}.`,
    );
  }
  for (const [name, data] of Object.entries(members)) files.set(`model/${name}`, data);
}

await bundle("iife", { "src/content/index.ts": "content", "src/content/content.css": "content" });
await bundle("esm", {
  "src/background/index.ts": "background",
  "src/pages/pages.css": "pages",
  ...Object.fromEntries(PAGES.map((page) => [`src/pages/${page}.ts`, page])),
});
addModel();
for (const path of COPIED) files.set(basename(path), readFileSync(join(EXTENSION, path)));
files.set("LICENSE.txt", readFileSync(join(PROJECT, "LICENSE")));
for (const value of ICON_SIZES) {
  const options = { fitTo: { mode: "width", value }, font: { loadSystemFonts: false } } as const;
  const icon = new Resvg(readFileSync(join(EXTENSION, "src/icon.svg")), options);
  files.set(`icons/${value}.png`, icon.render().asPng());
}
for (const [language, { name, description }] of Object.entries(MESSAGES)) {
  const messages = { name: { message: name }, description: { message: description } };
  files.set(`_locales/${language}/messages.json`, JSON.stringify(messages));
}

for (const browser of BROWSERS) {
  files.set("manifest.json", JSON.stringify(manifest(browser), null, 2));
  rmSync(join(DIST, browser), { recursive: true, force: true });
  for (const [name, data] of files) {
    const path = join(DIST, browser, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, data);
  }
  console.log(`Built dist/${browser}`);
}
