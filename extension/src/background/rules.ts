/** The user's own blocked words, allowed words and trusted authors. */

import type { Encoder } from "../model/encoder";
import { ISLAND } from "../model/text";
import { STYLED } from "../model/words";
import type { Settings } from "../settings";

const WORD = /[\p{L}\p{N}\p{M}]+|\p{So}/gu;

/** A text's words twice, each list between spaces: as typed, and with its disguises undone. */
interface Forms {
  typed: string;
  undone: string;
}

const spaced = (words: string[]): string => ` ${words.join(" ")} `;
const squeezed = (text: string): string => text.replace(/([a-z])\1+/g, "$1");

/** `budi`, from `@Budi` or from a link to the profile. */
function handleOf(author: string): string {
  const path = author
    .trim()
    .match(/^(?:https?:\/\/)?(?:\w+\.)?(?:youtube|x|twitter)\.com\/([^/?#]+)/i);
  return (path?.[1] ?? author).trim().replace(/^@/, "").toLowerCase();
}

export class Rules {
  private readonly blocked: { typed: string; undone: RegExp }[];
  private readonly allowed: Forms[];
  private readonly trusted: Set<string>;

  constructor(
    settings: Pick<Settings, "blockedWords" | "allowedWords" | "trustedAuthors">,
    private readonly encoder: Encoder,
  ) {
    // The model keeps the asterisks of a word that could be several, such as `b*g*`.
    this.blocked = settings.blockedWords
      .flatMap((phrase) => this.rule(phrase))
      .map(({ typed, undone }) => ({
        typed,
        undone: new RegExp(undone.replace(/[aeiou]/g, "[$&*]")),
      }));
    this.allowed = settings.allowedWords.flatMap((phrase) => this.rule(phrase));
    this.trusted = new Set(settings.trustedAuthors.map(handleOf));
  }

  trusts(author?: string): boolean {
    return !!author && this.trusted.has(handleOf(author));
  }

  /** Whether the text holds a blocked word or phrase, whole: `asu` is not in `asumsi`. */
  blocks(text: string): boolean {
    if (!this.blocked.length) return false;
    const { typed, undone } = this.forms(text);
    return this.blocked.some((rule) => typed.includes(rule.typed) || rule.undone.test(undone));
  }

  /** The text to judge: allowed words are left out, so that they count for nothing. */
  withoutAllowed(text: string): string {
    if (!this.allowed.length) return text;
    const words = [...text.matchAll(WORD)].map(([word]) => this.forms(word));
    const dropped = new Set<number>();
    for (const rule of this.allowed) {
      const length = rule.typed.trim().split(" ").length;
      for (let start = 0; start + length <= words.length; start++) {
        const run = words.slice(start, start + length);
        const is = (form: keyof Forms): boolean =>
          spaced(run.map((word) => word[form].trim())) === rule[form];
        if (is("typed") || is("undone"))
          for (const offset of run.keys()) dropped.add(start + offset);
      }
    }
    let position = 0;
    return text.replace(WORD, (word) => (dropped.has(position++) ? " " : word));
  }

  private forms(text: string): Forms {
    const plain = this.encoder.folder.chunks(text).join(" ").toLowerCase();
    return {
      typed: spaced(plain.match(WORD) ?? []),
      undone: spaced(
        this.encoder.tokens(text).filter((token) => token !== STYLED && token !== ISLAND),
      ),
    };
  }

  private rule(phrase: string): Forms[] {
    const { typed, undone } = this.forms(phrase);
    if (!typed.trim()) return [];
    // The model reads every number alike, and `bts` as `batas`: such a rule holds only as typed.
    const faithful = squeezed(typed) === squeezed(undone) && !/\d/.test(typed);
    return [{ typed, undone: faithful ? undone : "\n" }];
  }
}
