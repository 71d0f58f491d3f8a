/** The files of a Tirai model. This folder mirrors the Python library, module for module. */

import type { Label, Sensitivity } from "../settings";

export const FORMAT = 1;

export interface TextTables {
  fold: Record<string, string>;
  patterns: Record<string, string>;
  leet: Record<string, string>[];
  /** Most frequent first. */
  vocabulary: string[];
  aliases: Record<string, string>;
  /** Only in a model from `tirai train --preprocessing`. */
  rewrites?: Record<string, string[]>;
}

export type Thresholds = Record<Label | "aimed", number>;

/** `model.json`. */
export interface Manifest {
  format: number;
  name: string;
  licence: string;
  heads: string[];
  dimensions: number;
  buckets: number;
  windows: { size: number; stride: number; penalty: number };
  thresholds: Record<Sensitivity, Thresholds>;
  text: TextTables;
}

/** `vectors` times `scales` has a row for each word of the vocabulary, then for each bucket. */
export interface Bundle {
  manifest: Manifest;
  vectors: Int8Array;
  scales: Float32Array;
}

export type ReadFile = (name: string) => Promise<ArrayBuffer>;

export async function readBundle(read: ReadFile): Promise<Bundle> {
  const [json, vectors, scales] = await Promise.all([
    read("model.json"),
    read("vectors.i8"),
    read("scales.f32"),
  ]);
  return {
    manifest: JSON.parse(new TextDecoder().decode(json)),
    vectors: new Int8Array(vectors),
    scales: new Float32Array(scales),
  };
}
