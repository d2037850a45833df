// Copies @noble/hashes into the one module that imports it, so that installing this package installs only core.
import { readFileSync } from "node:fs";
import { build } from "esbuild";

const licence = readFileSync("node_modules/@noble/hashes/LICENSE", "utf8");

await build({
  entryPoints: ["src/hash/portable.ts"],
  outfile: "dist/hash/portable.js",
  bundle: true,
  format: "esm",
  target: "es2023",
  banner: { js: `/*! This file includes parts of @noble/hashes.\n\n${licence.trim()}\n*/` },
  logLevel: "warning",
});
