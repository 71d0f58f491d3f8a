/** The first half of text preparation: from a comment to chunks of plain characters. */

import type { TextTables } from "./bundle";

// What Python's `str.split` splits on, once wider spaces are folded.
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are the point
const CHUNK = /[^\t-\r\x1c- ]+/g;

export class Folder {
  private readonly reversed: RegExp;
  private readonly spaced: RegExp;

  constructor(private readonly tables: TextTables) {
    this.reversed = new RegExp(tables.patterns.reversed!, "gu");
    this.spaced = new RegExp(tables.patterns.spaced!, "gu");
  }

  /** Plain letters come out in lower case; styled and look-alike letters in upper case. */
  chunks(text: string): string[] {
    const folded = text
      // Two halves of a pair that came together below would make a character, unlike in Python.
      .replace(/\p{Surrogate}/gu, "\ue000")
      .replace(this.reversed, (_, stored: string) => [...stored].reverse().join(""))
      .replace(/([A-Z]+)|\P{ASCII}/gu, (found, plain) =>
        plain ? found.toLowerCase() : (this.tables.fold[found] ?? found),
      );
    const joined = ` ${folded}`.replace(this.spaced, (run) => run.replaceAll(" ", "."));
    return joined.match(CHUNK) ?? [];
  }
}
