import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { resolve } from "node:path";

const ROOT = resolve(import.meta.dirname, "../..");

export const BINARY = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "debug/pipescope");

export function inRepository(path: string): string {
  return resolve(ROOT, path);
}

export interface Server {
  url: string;
  stop(): Promise<void>;
}

export function serve(...options: string[]): Promise<Server> {
  return serveWith(BINARY, options);
}

/** In an empty folder, on a free port and, unless the options name one, an empty database. */
export async function serveWith(binary: string, options: string[]): Promise<Server> {
  const folder = mkdtempSync(resolve(tmpdir(), "pipescope-"));
  const env = { PIPESCOPE_PORT: "0", PIPESCOPE_DATABASE: `sqlite://${folder}/pipescope.db`, PIPESCOPE_LOG: "warn" };
  const child = spawn(binary, options, { cwd: folder, env, stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(child, "exit");
  const [line] = await Promise.race([once(child.stdout, "data"), exited]);
  const stop = async () => {
    child.kill("SIGKILL");
    await exited;
    rmSync(folder, { recursive: true, force: true });
  };
  return { url: /http\S+/.exec(String(line))[0], stop };
}
