/** From logits to labels. */

import { LABELS, type Label } from "../settings";
import type { Thresholds } from "./bundle";

export type Scores = Record<keyof Thresholds, number>;

/** The sigmoid, to the four decimals that a verdict shows. */
export function toScore(logit: number): number {
  return Math.round(1e4 / (1 + Math.exp(-logit))) / 1e4;
}

export function labelsOf(scores: Scores, thresholds: Thresholds): Label[] {
  const reaches = (head: keyof Scores): boolean => scores[head] >= thresholds[head];
  return LABELS.filter((label) => reaches(label) && (label !== "abusive" || reaches("aimed")));
}
