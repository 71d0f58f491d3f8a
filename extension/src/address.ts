import { Problem } from "./problem";

/** The origin in what a user typed or pasted. A login link loses its path and its token. */
export function originOf(address: string): string {
  const typed = address.trim();
  const local = /^(localhost|[\d.]+|\[[\da-f:]+\])(:\d+)?(\/|$)/i.test(typed);
  const url = URL.parse(typed.includes("://") ? typed : `${local ? "http" : "https"}://${typed}`);
  if (!url || !/^https?:$/.test(url.protocol) || /[*%]/.test(url.hostname)) {
    throw new Problem("badAddress");
  }
  return url.origin;
}

/** What talking to a server needs. Firefox rejects a port in the pattern. */
export function permissionFor(origin: string): chrome.permissions.Permissions {
  const { protocol, hostname } = new URL(origin);
  const firefox = chrome.runtime.getURL("").startsWith("moz-extension:");
  return {
    origins: [`${protocol}//${hostname}/*`],
    ...(firefox && { data_collection: ["websiteContent"] }),
  };
}
