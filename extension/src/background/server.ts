/** The only code that touches the network, and only once the user has connected a server. */

import { permissionFor } from "../address";
import type { Comment, Page, Reason } from "../messages";
import { Problem, type ProblemCode } from "../problem";
import { type Correction, type Label, type Sensitivity, type Server, save } from "../settings";
import { stored } from "./stored";

/** Short enough for the device to answer instead before the veil lifts. */
const VERDICT_TIMEOUT_MS = 1500;
const TIMEOUT_MS = 20_000;
/** After a failure the device judges alone for this long. */
const REST_MS = 30_000;
const MAX_CHARACTERS = 30_000;
const PROBLEMS: Record<number, ProblemCode> = {
  401: "badKey",
  403: "needsSubmit",
  404: "notTirai",
};

type Login = Pick<Server, "origin" | "key">;

interface ServerVerdict {
  flagged: boolean;
  labels: Label[];
  rule?: string;
}

let failure: { server: Server; at: number } | undefined;

async function call<Answer>(
  { origin, key }: Login,
  path: string,
  body?: unknown,
  timeout = TIMEOUT_MS,
): Promise<Answer> {
  if (!(await chrome.permissions.contains(permissionFor(origin)))) {
    throw new Problem("noPermission");
  }
  const response = await fetch(origin + path, {
    method: body ? "POST" : "GET",
    headers: { "Content-Type": "application/json", ...(key && { Authorization: `Bearer ${key}` }) },
    body: body ? JSON.stringify(body) : null,
    credentials: "omit",
    redirect: "error",
    signal: AbortSignal.timeout(timeout),
  }).catch(() => {
    throw new Problem("unreachable");
  });
  const answer = await response.json().catch(() => null);
  if (response.ok && answer) return answer;
  if (response.ok) throw new Problem("notTirai");
  const code = PROBLEMS[response.status];
  throw new Problem(code ?? "refused", code ? "" : (answer?.error?.message ?? response.statusText));
}

async function classify(
  server: Server,
  comments: Comment[],
  sensitivity: Sensitivity,
): Promise<Reason[][]> {
  const body = {
    texts: comments.map(({ text }) => text.slice(0, MAX_CHARACTERS)),
    authors: comments.map(({ author }) => author ?? null),
    sensitivity,
  };
  try {
    const { results } = await call<{ results?: ServerVerdict[] }>(
      server,
      "/v1/classify",
      body,
      VERDICT_TIMEOUT_MS,
    );
    const whole = Array.isArray(results) && results.every((each) => Array.isArray(each?.labels));
    if (!whole || results.length !== comments.length) throw new Problem("notTirai");
    failure = undefined;
    return results.map(({ flagged, labels, rule }) => {
      if (!flagged) return [];
      return rule === "blocked_word" || !labels.length ? [...labels, "rule"] : [...labels];
    });
  } catch (error) {
    failure = { server, at: Date.now() };
    throw error;
  }
}

/** The server's verdicts, or null when it fails or has just failed. */
export async function serverReasons(
  server: Server,
  comments: Comment[],
  sensitivity: Sensitivity,
): Promise<Reason[][] | null> {
  if (failure?.server === server && Date.now() - failure.at < REST_MS) return null;
  return classify(server, comments, sensitivity).catch(() => null);
}

/** Throws what keeps the connected server from giving verdicts. */
export async function checkServer(): Promise<void> {
  const { server, sensitivity } = await stored();
  if (server) await classify(server, [{ text: "halo" }], sensitivity);
}

export async function connect(login: Login): Promise<void> {
  if (!/^[!-~]*$/.test(login.key)) throw new Problem("badKey");
  const { scope } = await call<{ scope?: string }>(login, "/v1/me");
  if (scope === "owner") throw new Problem("ownerKey");
  if (scope !== "classify" && scope !== "submit") throw new Problem("notTirai");
  await save({ server: { ...login, canSubmit: scope === "submit" } });
}

async function submit<Answer>(path: string, body: unknown): Promise<[Answer, Server]> {
  const { server } = await stored();
  if (!server?.canSubmit) throw new Problem("needsSubmit");
  return [await call<Answer>(server, path, body), server];
}

/** Stores a page's comments as a scan, and returns the address of its report. */
export async function submitPage({ site, ...page }: Page): Promise<string> {
  const { sensitivity } = await stored();
  const [scan, server] = await submit<{ report_url: string }>("/v1/scans/page", {
    ...page,
    platform: site,
    sensitivity,
  });
  // Behind a proxy the server may not know the address it is reached at.
  return server.origin + new URL(scan.report_url, server.origin).pathname;
}

export async function submitCorrection({ text, site }: Correction): Promise<void> {
  await submit("/v1/corrections", { text, labels: [], platform: site });
}
