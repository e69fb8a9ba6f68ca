import { execSync } from "node:child_process";

/** The browser that the tests and the benchmarks drive. */
export const executablePath =
  process.env.CHROMIUM ??
  execSync("command -v chromium || command -v chromium-browser || command -v google-chrome").toString().trim();
