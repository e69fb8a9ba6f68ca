// Prints the licences of all that the binary holds of others' work: data, crates, and the page's packages and fonts.
// The argument is a folder in which the page's packages are installed.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

const ROOT = dirname(import.meta.dirname);

function output(cwd, line) {
  const [program, ...words] = line.split(" ");
  return execFileSync(program, words, { cwd, encoding: "utf8", maxBuffer: 1 << 28 });
}

/** Those that are linked, natively or into the wasm. */
function crates(target, crate) {
  const tree = output(ROOT, `cargo tree --locked -p ${crate} --target ${target} -e normal,no-proc-macro --prefix none`);
  const linked = new Set(tree.match(/^\S+ v\S+/gm));
  const { packages } = JSON.parse(output(ROOT, `cargo metadata --locked --format-version 1 --filter-platform ${target}`));
  return packages
    .filter(({ name, version, source }) => source && linked.has(`${name} v${version}`))
    .map((found) => ({ ...found, path: dirname(found.manifest_path) }));
}

/** Vite only bundles the others. */
function pagePackages(folder) {
  const query = (selector) => JSON.parse(execFileSync("npm", ["query", selector], { cwd: folder, encoding: "utf8" }));
  return query(":root > .prod:not(#vite), :root > .prod:not(#vite) *");
}

const byText = new Map();
const host = output(ROOT, "rustc --print host-tuple").trim();
const all = [...crates(host, "pipescope"), ...crates("wasm32-unknown-unknown", "pipescope-core")];
for (const { name, version, license, authors, path } of [...all, ...pagePackages(process.argv[2])]) {
  const files = readdirSync(path, { withFileTypes: true }).filter(
    (file) => file.isFile() && /^(licen[cs]e|copying|copyright|notice)/i.test(file.name),
  );
  const texts = files.map((file) => readFileSync(join(path, file.name), "utf8").trim());
  // A package without a file of its own names a standard licence, whose text another has.
  for (const text of texts.length ? texts : [[`Under ${license}.`, ...(authors ?? [])].join(" ")]) {
    byText.set(text, (byText.get(text) ?? new Set()).add(`${name} ${version} (${license})`));
  }
}

console.log("Pipescope holds the work of others, under the terms below. It also holds Rust's standard library");
console.log("(MIT OR Apache-2.0, by the Rust Project Developers) and SQLite, which is in the public domain.");
console.log("Each package is unchanged, and its source is published under the name and version given.\n\n");
console.log(readFileSync(join(ROOT, "models/NOTICE"), "utf8"));
for (const [text, users] of byText) console.log(`\n${[...users].join("\n")}\n${"=".repeat(80)}\n\n${text}\n`);
