// Writes the tarball of every published package to a directory, and fails unless publint finds each one clean.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { publishedPackages } from "./published.js";
import { ensureBuilt, pnpm } from "./workspace.js";

const [target, ...extra] = process.argv.slice(2);
if (target === undefined || target.startsWith("-") || extra.length > 0) {
  console.error("Usage: npm run pack -- DIR");
  process.exit(2);
}
const destination = resolve(process.env.INIT_CWD ?? ".", target);

ensureBuilt();
const { publint } = await import("publint");
const { formatMessage } = await import("publint/utils");
const packages = publishedPackages();
for (const { directory } of packages) removeOrphans(directory);

mkdirSync(destination, { recursive: true });
const filters = packages.map(({ name }) => `--filter=${name}`);
/** @type {{ name: string, filename: string }[]} */
const tarballs = JSON.parse(pnpm([...filters, "pack", "--json", "--pack-destination", destination]));
for (const { name, filename } of tarballs) {
  const { messages, pkg } = await publint({ pack: { tarball: new Uint8Array(readFileSync(filename)).buffer } });
  for (const message of messages) console.error(`${name}: ${formatMessage(message, pkg)}`);
  if (messages.length > 0) process.exitCode = 1;
  console.log(filename);
}

/**
 * tsc leaves the output of a source file that has since been removed.
 * @param {string} directory
 * @returns {void}
 */
function removeOrphans(directory) {
  for (const file of readdirSync(join(directory, "dist"), { recursive: true, encoding: "utf8" })) {
    const stem = /^(.*)\.d\.ts$/.exec(file)?.[1];
    if (stem === undefined || existsSync(join(directory, "src", `${stem}.ts`))) continue;
    for (const suffix of [".d.ts", ".js"]) rmSync(join(directory, "dist", stem + suffix), { force: true });
  }
}
