import { env } from "onnxruntime-web/wasm";
import { Model } from "../model/model";

let loading: Promise<Model> | undefined;

async function readPackaged(name: string): Promise<ArrayBuffer> {
  return (await fetch(chrome.runtime.getURL(`model/${name}`))).arrayBuffer();
}

/** The model in the package, loaded once each time the background script starts. */
export function deviceModel(): Promise<Model> {
  if (!loading) {
    env.wasm.wasmPaths = { wasm: chrome.runtime.getURL("ort-wasm-simd-threaded.wasm") };
    loading = Model.load(readPackaged);
    loading.catch(() => {
      loading = undefined;
    });
  }
  return loading;
}
