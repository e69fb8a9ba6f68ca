import { resolve } from "node:path";

const ROOT = resolve(import.meta.dirname, "../..");

export const BINARY = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "debug/pipescope");

export function inRepository(path: string): string {
  return resolve(ROOT, path);
}
