/** Decides why each comment is hidden: by the user's rules, then by the server or the device. */

import type { Comment, Reason } from "../messages";
import type { Model } from "../model/model";
import type { Stored } from "../settings";
import { deviceModel } from "./device";
import { Rules } from "./rules";
import { serverReasons } from "./server";
import { stored } from "./stored";

const prepared = new WeakMap<Stored, { rules: Rules; corrected: Set<string> }>();

async function verdictsOf(
  comments: Comment[],
  { server, sensitivity }: Stored,
  model: Model,
): Promise<Reason[][]> {
  const fromServer =
    server && comments.length && (await serverReasons(server, comments, sensitivity));
  return (
    fromServer ||
    model.classify(
      comments.map(({ text }) => text),
      sensitivity,
    )
  );
}

export async function judge(comments: Comment[]): Promise<Reason[][]> {
  const [settings, model] = await Promise.all([stored(), deviceModel()]);
  if (!prepared.has(settings)) {
    const corrected = new Set(settings.corrections.map(({ text }) => text));
    prepared.set(settings, { rules: new Rules(settings, model.encoder), corrected });
  }
  const { rules, corrected } = prepared.get(settings)!;

  const open = comments.filter(({ text, author }) => !corrected.has(text) && !rules.trusts(author));
  // A comment with allowed words is judged with and without them: they may only clear it.
  const versions = open.map((comment) => {
    const text = rules.withoutAllowed(comment.text);
    return text === comment.text ? [comment] : [comment, { ...comment, text }];
  });
  const verdicts = await verdictsOf(versions.flat(), settings, model);

  const reasons = new Map<Comment, Reason[]>();
  for (const own of versions) {
    const given = verdicts
      .splice(0, own.length)
      .reduce((all, next) => all.filter((reason) => next.includes(reason)))
      .filter((reason) => reason === "blocked" || reason === "rule" || settings[reason]);
    reasons.set(own[0]!, rules.blocks(own.at(-1)!.text) ? [...given, "blocked"] : given);
  }
  return comments.map((comment) => reasons.get(comment) ?? []);
}
