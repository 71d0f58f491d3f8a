/** The TypeScript and the Python must read and judge text alike, with whatever model is shipped. */

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import * as fc from "fast-check";
import { DIST } from "../../scripts/paths";
import type { Manifest } from "../../src/model/bundle";
import { labelsOf } from "../../src/model/policy";
import { LABELS, type Label, type Sensitivity } from "../../src/settings";
import { builtModel } from "../support/model";
import { cleanEnvironment, pythonPath } from "../support/programs";

interface Row {
  text: string;
  tokens: string[];
  scores: Record<Label, number>;
  labels: Record<Sensitivity, Label[]>;
}

const manifest = (): Manifest =>
  JSON.parse(readFileSync(join(DIST, "chrome/model/model.json"), "utf8"));

function python(args: string[], input = ""): Row[] {
  const script = join(import.meta.dirname, "../support/reference.py");
  const options = { input, env: cleanEnvironment(), encoding: "utf8", maxBuffer: 2 ** 28 } as const;
  return JSON.parse(execFileSync(pythonPath(), [script, ...args], options));
}

async function expectParity(rows: Row[]): Promise<void> {
  const model = await builtModel();
  const misread = rows
    .map(({ text, tokens }) => ({
      text,
      python: tokens.join(" "),
      ours: model.encoder.tokens(text).join(" "),
    }))
    .filter((row) => row.python !== row.ours);
  expect(misread.slice(0, 5)).toEqual([]);

  const scores = await model.score(rows.map(({ text }) => text));
  const gap = Math.max(
    ...rows.flatMap((row, index) =>
      LABELS.map((label) => Math.abs(row.scores[label] - scores[index]![label])),
    ),
  );
  const report = [`${rows.length} texts, largest gap in a score ${gap.toFixed(4)}`];
  for (const [level, thresholds] of Object.entries(manifest().thresholds)) {
    const expected = rows.map(({ labels }) => labels[level as Sensitivity].join());
    const differing = scores.filter(
      (own, index) => labelsOf(own, thresholds).join() !== expected[index],
    ).length;
    report.push(`${level}: ${expected.filter(Boolean).length} flagged, ${differing} differ`);
    expect(expected.filter(Boolean).length, "flagged by Python").toBeGreaterThan(20);
    expect(differing, level).toBeLessThanOrEqual(rows.length / 1000);
  }
  console.log(report.join("; "));
}

async function generated(count: number): Promise<string[]> {
  const { fold, vocabulary, aliases } = manifest().text;
  const pick = (items: string[]): fc.Arbitrary<string> =>
    fc.nat(items.length - 1).map((index) => items[index]!);
  const styles = new Map<string, string[]>();
  for (const [styled, plain] of Object.entries(fold)) {
    styles.set(plain.toLowerCase(), [...(styles.get(plain.toLowerCase()) ?? []), styled]);
  }
  const word = fc.oneof(
    pick(vocabulary),
    pick(Object.keys(aliases)),
    pick(["goblok", "anjing", "bangsat", "dasar", "lu", "maxwin", "constructor", "__proto__"]),
  );
  const disguised = fc
    .tuple(word, fc.nat(999), pick([..." .-_*/\u200b\u0301\n"]))
    .chain(([plain, n, gap]) => {
      const letters = [...plain];
      return pick([
        letters.join(gap),
        letters
          .map((letter) => styles.get(letter)?.at(n % styles.get(letter)!.length) ?? letter)
          .join(""),
        plain.replace(/[aeio]/g, (vowel) => "4310"["aeio".indexOf(vowel)]!),
        plain.replace(/[aeiou]/g, pickOf(["", "*", "$&$&$&$&"], n)),
        `\u202e${letters.toReversed().join("")}${pickOf(["", "\u202c"], n)}`,
        `${plain.toUpperCase()}${n}`,
        `${n}${plain}`,
        `*${plain}*`,
        `@${plain}`,
      ]);
    });
  const noise = fc.oneof(
    fc.string({ unit: "binary", maxLength: 6 }),
    fc.string({ unit: "binary-ascii", maxLength: 12 }),
    fc.string({ unit: "grapheme", maxLength: 4 }),
    fc.string({ unit: pick([..."abl1348*@$!. "]), maxLength: 40, size: "max" }),
    pick(Object.keys(fold)),
    pick([
      "\ud83d",
      "\ude02",
      "\ud83d\u200d\ude02",
      "🐷",
      "🖕🏽",
      "https://youtu.be/a",
      "<br>",
      "&amp;",
      "\x1c",
      "\x85",
    ]),
  );
  const part = fc.tuple(fc.oneof(word, disguised, noise), pick([" ", " ", " ", "", ", ", "\n"]));
  const text = fc.oneof(
    { weight: 30, arbitrary: fc.array(part, { maxLength: 10 }) },
    { weight: 1, arbitrary: fc.array(part, { minLength: 50, maxLength: 200, size: "max" }) },
  );
  const samples = await fc.sample(text, { numRuns: count, seed: 5 });
  return samples.map((parts) => parts.flat().join(""));
}

const pickOf = (items: string[], n: number): string => items[n % items.length]!;

test("generated Unicode gets Python's tokens and labels", async () => {
  await expectParity(python([], JSON.stringify(await generated(4000))));
});

test("10,000 real comments get Python's tokens and labels", async () => {
  const corpora = process.env.TIRAI_CORPORA;
  test.skip(!corpora, "TIRAI_CORPORA is not set");
  const rows = python([corpora!]);
  expect(rows).toHaveLength(10_000);
  await expectParity(rows);
});
