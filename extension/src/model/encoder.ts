/** From a comment to tokens, and from a token to its vector. */

import type { Bundle } from "./bundle";
import { Folder } from "./text";
import { Lexicon } from "./words";

const SHORTEST_NGRAM = 3;
const LONGEST_NGRAM = 5;
const FNV_BASIS = 2166136261;
const FNV_PRIME = 16777619;

/** fastText's hashes of the character n-grams of `<word>`. */
function ngramHashes(word: string): number[] {
  const marked = `<${word}>`;
  const hashes = [];
  for (let start = 0; start < marked.length; start++) {
    let hash = FNV_BASIS;
    for (let size = 1; size <= LONGEST_NGRAM && start + size <= marked.length; size++) {
      hash = Math.imul(hash ^ marked.charCodeAt(start + size - 1), FNV_PRIME) >>> 0;
      if (size >= SHORTEST_NGRAM) hashes.push(hash);
    }
  }
  return hashes;
}

export class Encoder {
  readonly folder: Folder;
  readonly lexicon: Lexicon;

  constructor(private readonly bundle: Bundle) {
    this.folder = new Folder(bundle.manifest.text);
    this.lexicon = new Lexicon(bundle.manifest.text);
  }

  /** What the network reads for `text`. */
  tokens(text: string): string[] {
    return this.folder.chunks(text, true).flatMap((chunk) => this.lexicon.tokens(chunk));
  }

  /** Adds the token's vector to `target` at `offset`. An unseen word's is the mean of its n-grams'. */
  write(token: string, target: Float32Array, offset: number): void {
    const { vectors, scales, manifest } = this.bundle;
    const { dimensions, buckets } = manifest;
    const known = this.lexicon.index.get(token);
    const rows =
      known === undefined
        ? ngramHashes(token).map((hash) => this.lexicon.index.size + (hash % buckets))
        : [known];
    for (const row of rows) {
      const scale = scales[row]! / rows.length;
      for (let column = 0; column < dimensions; column++) {
        target[offset + column]! += vectors[row * dimensions + column]! * scale;
      }
    }
  }
}
