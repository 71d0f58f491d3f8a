/** Asks the background script for verdicts, a batch at a time, and remembers them by text. */

import { batches } from "../batches";
import { ask, type Comment, type Reason } from "../messages";
import { Recent } from "../recent";

/** Within the server's limits even if each text is sent twice, and at six bytes a character. */
const BATCH = { count: 100, size: 100_000 };
const GIVE_UP_MS = 20_000;

export interface Asker {
  readonly comment: Comment;
  /** Null when judging failed. */
  settle(reasons: Reason[] | null): void;
}

export const keyOf = ({ author = "", text }: Comment): string => `${author}\n${text}`;

async function judge(comments: Comment[]): Promise<Reason[][] | null> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const late = new Promise<null>((resolve) => {
    timer = setTimeout(resolve, GIVE_UP_MS, null);
  });
  // The background script can be stopped in mid-answer; the second call starts it again.
  const asked = ask("judge", comments).catch(() => ask("judge", comments));
  return Promise.race([asked.catch(() => null), late]).finally(() => clearTimeout(timer));
}

export class Verdicts {
  private known = new Recent<string, Reason[]>(2000);
  private readonly waiting = new Set<Asker>();
  private sending = false;

  /** Settles at once if the comment was judged before. */
  request(asker: Asker): void {
    const reasons = this.known.get(keyOf(asker.comment));
    if (reasons) {
      asker.settle(reasons);
      return;
    }
    this.waiting.add(asker);
    if (this.sending) return;
    this.sending = true;
    queueMicrotask(() => void this.send());
  }

  cancel(asker: Asker): void {
    this.waiting.delete(asker);
  }

  /** Drops every verdict, including those on their way. */
  forget(): void {
    this.known = new Recent(2000);
  }

  private async send(): Promise<void> {
    while (this.waiting.size) {
      const [batch] = batches(this.waiting, ({ comment }) => comment.text.length, BATCH);
      const known = this.known;
      const answers = await judge(
        batch!.map(({ comment: { text, author } }) => ({ text, author })),
      );
      if (known !== this.known) continue;
      batch!.forEach((asker, index) => {
        const reasons = answers?.[index] ?? null;
        if (reasons) known.set(keyOf(asker.comment), reasons);
        if (this.waiting.delete(asker)) asker.settle(reasons);
      });
    }
    this.sending = false;
  }
}
