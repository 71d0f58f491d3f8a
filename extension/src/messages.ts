/** Typed calls between the background script, the content scripts and the extension's pages. */

import { Problem, type ProblemCode } from "./problem";
import type { Label, Site } from "./settings";

/**
 * Why a comment is hidden: a label, the user's blocked word, or a rule of the server's owner.
 * Lists of reasons put the gravest first.
 */
export type Reason = Label | "blocked" | "rule";

export interface Comment {
  text: string;
  author?: string;
  id?: string;
  url?: string;
}

export interface PageState {
  site: Site;
  hidden: number;
  /** The page shows comments whose text no adapter finds. */
  unreadable: boolean;
}

export interface Page {
  site: Site;
  url: string;
  title: string;
  comments: Comment[];
}

export interface BackgroundCalls {
  judge(comments: Comment[]): Reason[][];
  /** A frame has started, or hides another number of comments than before. */
  frameChanged(): void;
  loadModel(): void;
  tabState(tabId: number): PageState | null;
  connect(server: { origin: string; key: string }): void;
  checkServer(): void;
  scanTab(tabId: number): void;
  correct(comment: { text: string; site: Site }): { canSend: boolean };
  forgetCorrection(text: string): void;
  sendCorrection(text: string): void;
}

export interface FrameCalls {
  state(): PageState;
  page(): Page;
}

type Calls = BackgroundCalls & FrameCalls;
type Result<Name extends keyof Calls> = ReturnType<Calls[Name]>;
type Reply = { value: unknown } | { code: ProblemCode; detail: string };
type Handlers<Names extends keyof Calls> = {
  [Name in Names]: (
    argument: Parameters<Calls[Name]>[0],
    sender: chrome.runtime.MessageSender,
  ) => Result<Name> | Promise<Result<Name>>;
};

function unwrap<Value>(reply: Reply): Value {
  if ("code" in reply) throw new Problem(reply.code, reply.detail);
  return reply.value as Value;
}

export async function ask<Name extends keyof BackgroundCalls>(
  name: Name,
  ...[argument]: Parameters<Calls[Name]>
): Promise<Result<Name>> {
  return unwrap(await chrome.runtime.sendMessage({ name, argument }));
}

export async function askFrame<Name extends keyof FrameCalls>(
  tabId: number,
  frameId: number,
  name: Name,
): Promise<Result<Name>> {
  return unwrap(await chrome.tabs.sendMessage(tabId, { name }, { frameId }));
}

/** Answers calls until the returned function is called. */
export function answer<Side extends BackgroundCalls | FrameCalls>(
  handlers: Handlers<keyof Side & keyof Calls>,
): () => void {
  const listener = (
    message: { name: keyof typeof handlers; argument: never },
    sender: chrome.runtime.MessageSender,
    respond: (reply: Reply) => void,
  ): boolean => {
    (async () => handlers[message.name](message.argument, sender))().then(
      (value) => respond({ value }),
      (error) => {
        const { code, detail } = Problem.from(error);
        respond({ code, detail });
      },
    );
    return true;
  };
  chrome.runtime.onMessage.addListener(listener);
  return () => chrome.runtime.onMessage.removeListener(listener);
}
