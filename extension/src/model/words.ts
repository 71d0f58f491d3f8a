/** The second half of text preparation: from a chunk to the tokens that the network reads. */

import type { TextTables } from "./bundle";

const NUMBER = "0";
const TAG = "#";
export const STYLED = "^";

const LONGEST_PIECE = 16;
const UNKNOWN_LETTER_COST = 14;
const SHORTEST_SEGMENTED = 5;

const isAlpha = (word: string): boolean => /^[a-z]+$/.test(word);
const isDigit = (word: string): boolean => /^[0-9]+$/.test(word);
const translate = (word: string, table: Record<string, string>): string =>
  word.replace(/./g, (character) => table[character] ?? character);

export class Lexicon {
  readonly index = new Map<string, number>();
  private readonly patterns = new Map<string, RegExp>();
  private wordsByLength?: string[];

  constructor(private readonly tables: TextTables) {
    for (const word of tables.vocabulary) this.index.set(word, this.index.size);
    for (const [name, source] of Object.entries(tables.patterns)) {
      this.patterns.set(name, new RegExp(source, "gu"));
    }
  }

  /** The tokens of one chunk from `Folder.chunks`. */
  tokens(chunk: string): string[] {
    const { rewrites } = this.tables;
    const typedMark = chunk.startsWith(TAG) || chunk.startsWith(STYLED);
    const tokens = this.index.has(chunk) && !typedMark ? [chunk] : this.split(chunk);
    if (!rewrites) return tokens;
    return tokens.flatMap((token) => (Object.hasOwn(rewrites, token) ? rewrites[token]! : token));
  }

  private split(chunk: string): string[] {
    const bare = /^([a-z]+)[.,]*$/.exec(chunk)?.[1];
    if (bare && this.index.has(bare)) return [bare];
    const cleaned = chunk
      .replace(this.pattern("mention"), (mention) => this.known(mention.toLowerCase()) ?? "")
      .replace(this.pattern("ignored"), " ")
      .replace(this.pattern("stretch"), "$1");
    const tokens: string[] = [];
    for (const [, spelled, word, symbol = ""] of cleaned.matchAll(this.pattern("token"))) {
      if (spelled) {
        for (const token of this.spelled(spelled.replace(/[^a-z0-9]/gi, "").toLowerCase()))
          tokens.push(token);
      } else if (word) {
        tokens.push(...this.word(word.toLowerCase(), word !== word.toLowerCase()));
      } else if (this.index.has(symbol) && !tokens.slice(-2).includes(symbol)) {
        tokens.push(symbol);
      }
    }
    return tokens;
  }

  private pattern(name: string): RegExp {
    return this.patterns.get(name)!;
  }

  private word(word: string, styled: boolean): string[] {
    if (isDigit(word)) return [this.listed(word) ?? NUMBER];
    const known = this.known(word);
    if (known) return [known];
    const tokens = styled ? [STYLED] : [];
    for (const [position, part] of word
      .replaceAll("*", "")
      .split(this.pattern("number"))
      .entries()) {
      if (position % 2 === 0) {
        for (const piece of part.match(this.pattern("piece")) ?? []) {
          tokens.push(this.known(piece) ?? this.squeeze(translate(piece, this.tables.leet[0]!)));
        }
      } else if (word.startsWith(part)) {
        tokens.push(NUMBER);
      } else if (part !== "2") {
        tokens.push(this.listed(TAG + part) ?? TAG);
      }
    }
    return tokens;
  }

  private listed(word: string): string | undefined {
    return this.index.has(word) ? word : undefined;
  }

  /** The vocabulary's word behind digits, repeats, dropped vowels or asterisks. */
  private known(word: string): string | undefined {
    if (this.index.has(word)) return word;
    if (isAlpha(word)) return this.respelled(word);
    if (word.search(this.pattern("figure")) >= 0) return undefined;
    if (word.includes("*")) return this.unmasked(translate(word, this.tables.leet[0]!));
    for (const table of this.tables.leet) {
      const plain = translate(word, table);
      const known = this.listed(plain) ?? this.respelled(plain);
      if (known) return known;
    }
    return undefined;
  }

  private alias(word: string): string | undefined {
    return Object.hasOwn(this.tables.aliases, word) ? this.tables.aliases[word] : undefined;
  }

  private respelled(word: string): string | undefined {
    const squeezed = this.squeeze(word);
    return this.alias(word) ?? this.alias(squeezed) ?? this.listed(squeezed);
  }

  private squeeze(word: string): string {
    return word.replace(this.pattern("repeat"), "");
  }

  private unmasked(word: string): string | undefined {
    const bare = word.replaceAll("*", "");
    if (!isAlpha(bare)) return undefined;
    const bold = word.includes(bare) && bare.length > 3;
    if (!(bold && this.index.has(bare))) {
      for (const hidden of ["[aeiou]", "[a-z]"]) {
        const match = this.wordsOfLength(word.length).match(` ${word.replaceAll("*", hidden)}`);
        if (match) return match[0].slice(1);
      }
    }
    return this.listed(bare);
  }

  private wordsOfLength(length: number): string {
    if (!this.wordsByLength) {
      this.wordsByLength = [];
      for (const word of this.tables.vocabulary.filter(isAlpha)) {
        this.wordsByLength[word.length] = `${this.wordsByLength[word.length] ?? ""} ${word}`;
      }
    }
    return this.wordsByLength[length] ?? "";
  }

  /** Letters typed apart may be one word, a brand, or a sentence without its spaces. */
  private spelled(letters: string): string[] {
    if (letters.length < SHORTEST_SEGMENTED || isDigit(letters)) return this.word(letters, false);
    if (letters.length <= LONGEST_PIECE && (!isAlpha(letters) || this.known(letters))) {
      return this.word(letters, true);
    }
    return this.segmented(letters);
  }

  /** The likeliest split into words, by Zipf's law on their ranks. */
  private segmented(letters: string): string[] {
    const best = [{ cost: 0, start: 0 }];
    for (let end = 1; end <= letters.length; end++) {
      let choice = { cost: best[end - 1]!.cost + UNKNOWN_LETTER_COST, start: end - 1 };
      for (let start = Math.max(0, end - LONGEST_PIECE); start < end; start++) {
        const rank = this.index.get(letters.slice(start, end));
        if (rank === undefined) continue;
        const cost = best[start]!.cost + Math.log(10 * rank + 100);
        if (cost < choice.cost) choice = { cost, start };
      }
      best.push(choice);
    }
    const words = [];
    for (let end = letters.length; end; end = best[end]!.start) {
      const word = letters.slice(best[end]!.start, end);
      words.push(isDigit(word[0]!) ? NUMBER : word);
    }
    return words.reverse();
  }
}
