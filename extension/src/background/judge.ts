/** Decides why each comment is hidden: by the user's rules, then by the server or the device. */

import type { Comment, Reason } from "../messages";
import type { Stored } from "../settings";
import { deviceModel } from "./device";
import { Rules } from "./rules";
import { serverReasons } from "./server";
import { stored } from "./stored";

const prepared = new WeakMap<Stored, { rules: Rules; corrected: Set<string> }>();

export async function judge(comments: Comment[]): Promise<Reason[][]> {
  const [settings, model] = await Promise.all([stored(), deviceModel()]);
  const { server, sensitivity, corrections } = settings;
  if (!prepared.has(settings)) {
    const corrected = new Set(corrections.map(({ text }) => text));
    prepared.set(settings, { rules: new Rules(settings, model.encoder), corrected });
  }
  const { rules, corrected } = prepared.get(settings)!;

  const open = comments.filter(({ text, author }) => !corrected.has(text) && !rules.trusts(author));
  const judged = open.map(({ text, author }) => ({ text: rules.withoutAllowed(text), author }));
  const verdicts =
    (server && judged.length && (await serverReasons(server, judged, sensitivity))) ||
    (await model.classify(
      judged.map(({ text }) => text),
      sensitivity,
    ));

  const reasons = new Map<Comment, Reason[]>();
  for (const [index, comment] of open.entries()) {
    const given: Reason[] = [...verdicts[index]!];
    if (rules.blocks(judged[index]!.text)) given.push("blocked");
    reasons.set(
      comment,
      given.filter((each) => each === "blocked" || each === "rule" || settings[each]),
    );
  }
  return comments.map((comment) => reasons.get(comment) ?? []);
}
