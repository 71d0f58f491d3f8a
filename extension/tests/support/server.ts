/** A real `tirai serve`, with the shipped model and a data folder of its own. */

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { cleanEnvironment, pythonPath } from "./programs";

export interface Server {
  origin: string;
  loginLink: string;
  ownerKey: string;
  submitKey: string;
  /** Calls the API as the owner. */
  call(path: string, body?: unknown): Promise<string>;
  /** The rows of an export in JSON Lines. */
  lines(path: string): Promise<unknown[]>;
  stop(): Promise<void>;
}

export async function startServer(): Promise<Server> {
  const home = mkdtempSync(join(tmpdir(), "tirai-"));
  const env = { ...cleanEnvironment(), TIRAI_HOME: home };
  const tirai = ["-m", "tirai_cli"];
  const created = await promisify(execFile)(
    pythonPath(),
    [...tirai, "keys", "create", "browser", "--scope", "submit"],
    { env },
  );
  const child = spawn(pythonPath(), [...tirai, "serve", "--port", "0"], { env });
  const exited = once(child, "exit");
  let log = "";
  child.stderr.on("data", (data) => {
    log += data;
  });
  for await (const line of createInterface(child.stdout)) {
    const loginLink = line.match(/http:\S+token=\S+/)?.[0];
    if (!loginLink) continue;
    const { origin, searchParams } = new URL(loginLink);
    const ownerKey = searchParams.get("token")!;
    const server: Server = {
      origin,
      loginLink,
      ownerKey,
      submitKey: created.stdout.trim(),
      async call(path, body) {
        const response = await fetch(origin + path, {
          method: body ? "POST" : "GET",
          headers: { Authorization: `Bearer ${ownerKey}`, "Content-Type": "application/json" },
          body: body ? JSON.stringify(body) : null,
        });
        if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
        return response.text();
      },
      async lines(path) {
        return (await server.call(path))
          .split("\n")
          .filter(Boolean)
          .map((line) => JSON.parse(line));
      },
      async stop() {
        child.kill();
        await exited;
        rmSync(home, { recursive: true, force: true });
      },
    };
    return server;
  }
  throw new Error(`tirai serve did not start:\n${log}`);
}
