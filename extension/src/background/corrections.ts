/** "This was wrong": kept on the device, and sent only by `sendCorrection`. */

import { type Correction, loadStored, type Site, save } from "../settings";
import { submitCorrection } from "./server";
import { stored } from "./stored";

/** Replaces the correction of `text`, under a lock, as several tabs may click at once. */
async function replace(text: string, correction?: Correction): Promise<void> {
  await navigator.locks.request("corrections", async () => {
    const others = (await loadStored()).corrections.filter((kept) => kept.text !== text);
    await save({ corrections: correction ? [correction, ...others] : others });
  });
}

export async function correct(comment: {
  text: string;
  site: Site;
}): Promise<{ canSend: boolean }> {
  await replace(comment.text, { ...comment, sent: false });
  return { canSend: (await stored()).server?.canSubmit ?? false };
}

export function forgetCorrection(text: string): Promise<void> {
  return replace(text);
}

export async function sendCorrection(text: string): Promise<void> {
  const correction = (await loadStored()).corrections.find((kept) => kept.text === text);
  if (!correction || correction.sent) return;
  await submitCorrection(correction);
  await replace(text, { ...correction, sent: true });
}
