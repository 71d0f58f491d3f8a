/** The first half of text preparation: from a comment to chunks of plain characters. */

import type { TextTables } from "./bundle";

// What Python's `str.split` splits on, once wider spaces are folded.
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are the point
const CHUNK = /[^\t-\r\x1c- ]+/g;

/** Precedes a few dressed-up letters among plain words. */
export const ISLAND = "«";

export class Folder {
  private readonly reversed: RegExp;
  private readonly spaced: RegExp;
  private readonly island: RegExp | undefined;

  constructor(private readonly tables: TextTables) {
    this.reversed = new RegExp(tables.patterns.reversed!, "gu");
    this.spaced = new RegExp(tables.patterns.spaced!, "gu");
    const { island } = tables.patterns;
    this.island = island ? new RegExp(island, "u") : undefined;
  }

  /**
   * Plain letters come out in lower case; styled and look-alike letters in upper case.
   * The network reads them `marked`, with `ISLAND` as a chunk of its own.
   */
  chunks(text: string, marked = false): string[] {
    const folded = text
      // Two halves of a pair that came together below would make a character, unlike in Python.
      .replace(/\p{Surrogate}/gu, "\ue000")
      .replace(this.reversed, (_, stored: string) => [...stored].reverse().join(""))
      .replace(/([A-Z]+)|\P{ASCII}/gu, (found, plain) =>
        plain ? found.toLowerCase() : (this.tables.fold[found] ?? found),
      );
    const joined = ` ${folded}`.replace(this.spaced, (run) => run.replaceAll(" ", "."));
    const dressed = marked && (joined !== ` ${folded}` || /[A-Z]/.test(folded));
    const read = dressed && this.island ? joined.replace(this.island, `$&${ISLAND} `) : joined;
    return read.match(CHUNK) ?? [];
  }
}
