export type ProblemCode =
  | "badAddress"
  | "noPermission"
  | "unreachable"
  | "notTirai"
  | "badKey"
  | "ownerKey"
  | "needsSubmit"
  | "refused"
  | "noComments"
  | "broken";

/** A failure to tell the user about: the code picks the sentence, `detail` is the server's own. */
export class Problem extends Error {
  constructor(
    readonly code: ProblemCode,
    readonly detail = "",
  ) {
    super(`${code} ${detail}`.trim());
  }

  static from(error: unknown): Problem {
    return error instanceof Problem ? error : new Problem("broken", String(error));
  }
}
