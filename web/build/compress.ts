import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import zlib from "node:zlib";
import type { Plugin } from "vite";

const { BROTLI_PARAM_QUALITY, BROTLI_PARAM_LGWIN } = zlib.constants;
/** Cargo sets it. The best compression takes half a minute, so a debug build does without. */
const IS_RELEASE = process.env.PROFILE === "release";
const BROTLI = { params: { [BROTLI_PARAM_QUALITY]: IS_RELEASE ? 11 : 2, [BROTLI_PARAM_LGWIN]: 23 } };

/** By their names in HTTP. Browsers take only gzip over plain HTTP from another machine. */
const ENCODINGS = {
  br: (bytes: Buffer) => promisify(zlib.brotliCompress)(bytes, BROTLI),
  gzip: (bytes: Buffer) => promisify(zlib.gzip)(bytes, { level: IS_RELEASE ? 9 : 1 }),
};

/** The form tables, which are too large for the server to compress well as it answers. */
async function tables(models: string | undefined): Promise<string[]> {
  return models ? (await readdir(models)).map((isa) => join(models, isa, "forms.txt")).filter(existsSync) : [];
}

/** Writes `compressed/SHA256.ENCODING` for each asset and table. The server sends it in place of that content. */
export const compress: Plugin = {
  name: "compress",
  async writeBundle({ dir = "dist" }, bundle) {
    const assets = Object.keys(bundle).filter((path) => /^assets\/.*\.(js|css|wasm)$/.test(path));
    await mkdir(join(dir, "compressed"));
    const write = async (path: string) => {
      const bytes = await readFile(path);
      const name = join(dir, "compressed", createHash("sha256").update(bytes).digest("hex"));
      for (const [encoding, encode] of Object.entries(ENCODINGS))
        await writeFile(`${name}.${encoding}`, await encode(bytes));
    };
    await Promise.all(
      [...assets.map((path) => join(dir, path)), ...(await tables(process.env.BUILT_IN_MODELS))].map(write),
    );
  },
};
