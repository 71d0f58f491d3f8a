/** Scores comments with ONNX Runtime. */

import { env, InferenceSession, Tensor } from "onnxruntime-web/wasm";
import type { Label, Sensitivity } from "../settings";
import { type Bundle, type Manifest, type ReadFile, readBundle } from "./bundle";
import { Encoder } from "./encoder";
import { labelsOf, type Scores, toScore } from "./policy";

/** Tokens a run of the network, which bounds the memory that it takes. */
const BATCH_TOKENS = 1024;
const EMPTY_LOGIT = -20;

/** Every window of a long comment is full: the last one ends where the comment does. */
function windowsOf(tokens: string[], { size, stride }: Manifest["windows"]): string[][] {
  const excess = Math.max(tokens.length - size, 0);
  const length = tokens.length && 1 + Math.ceil(excess / stride);
  return Array.from({ length }, (_, index) => {
    const start = Math.min(index * stride, excess);
    return tokens.slice(start, start + size);
  });
}

export class Model {
  readonly encoder: Encoder;
  private readonly manifest: Manifest;

  private constructor(
    bundle: Bundle,
    private readonly network: InferenceSession,
  ) {
    this.manifest = bundle.manifest;
    this.encoder = new Encoder(bundle);
  }

  static async load(read: ReadFile): Promise<Model> {
    env.wasm.numThreads = 1;
    const network = read("network.onnx").then((graph) => InferenceSession.create(graph));
    return new Model(...(await Promise.all([readBundle(read), network])));
  }

  async classify(texts: string[], sensitivity: Sensitivity): Promise<Label[][]> {
    const thresholds = this.manifest.thresholds[sensitivity];
    return (await this.score(texts)).map((scores) => labelsOf(scores, thresholds));
  }

  async score(texts: string[]): Promise<Scores[]> {
    const { heads, windows } = this.manifest;
    const comments = texts.map((text) => windowsOf(this.encoder.tokens(text), windows));
    const logits = await this.run(comments.flat());
    return comments.map((own) => {
      const scores = heads.map((head, column) => {
        const highest = Math.max(...own.map((window) => logits.get(window)![column]!));
        const logit = own.length ? highest - windows.penalty * Math.log(own.length) : EMPTY_LOGIT;
        return [head, toScore(logit)];
      });
      return Object.fromEntries(scores);
    });
  }

  /** Runs batches of like length. The network never reads past a row's own length. */
  private async run(windows: string[][]): Promise<Map<string[], Float32Array>> {
    const { dimensions, heads } = this.manifest;
    const logits = new Map<string[], Float32Array>();
    const left = windows.toSorted((a, b) => b.length - a.length);
    while (left[0]) {
      const longest = left[0].length;
      const batch = left.splice(0, Math.floor(BATCH_TOKENS / longest));
      const vectors = new Float32Array(longest * batch.length * dimensions);
      for (const [row, window] of batch.entries()) {
        for (const [step, token] of window.entries()) {
          this.encoder.write(token, vectors, (step * batch.length + row) * dimensions);
        }
      }
      const output = await this.network.run({
        vectors: new Tensor(vectors, [longest, batch.length, dimensions]),
        lengths: new Tensor(Int32Array.from(batch, (window) => window.length)),
      });
      const data = output.logits!.data as Float32Array;
      for (const [row, window] of batch.entries()) {
        logits.set(window, data.subarray(row * heads.length, (row + 1) * heads.length));
      }
    }
    return logits;
  }
}
