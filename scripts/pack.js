// Writes the tarball of every published package to a directory, and fails unless publint finds each one clean.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { publishedPackages } from "./published.js";
import { repositoryAddress, repositoryFields, withPublicLinks } from "./repository.js";
import { ensureBuilt, pnpm } from "./workspace.js";

const [target, ...extra] = process.argv.slice(2);
if (target === undefined || target.startsWith("-") || extra.length > 0) {
  console.error("Usage: npm run pack -- DIR");
  process.exit(2);
}
const destination = resolve(process.env.INIT_CWD ?? ".", target);
const address = repositoryAddress();

ensureBuilt();
const { publint } = await import("publint");
const { formatMessage } = await import("publint/utils");
const packages = publishedPackages();
for (const { directory } of packages) removeOrphans(directory);

mkdirSync(destination, { recursive: true });
const staging = mkdtempSync(join(tmpdir(), "audit-record-pack-"));
process.on("exit", () => rmSync(staging, { recursive: true, force: true }));
// pnpm chooses the files, and turns `workspace:` and `catalog:` into version ranges.
pnpm([...packages.map(({ name }) => `--filter=${name}`), "pack", "--pack-destination", staging]);
execFileSync("npm", ["pack", "--loglevel=error", "--ignore-scripts", ...packages.map(unpackForNpm)], {
  cwd: destination,
  stdio: ["ignore", "ignore", "inherit"],
  shell: process.platform === "win32",
});

for (const { name, tarball } of packages) {
  const filename = join(destination, tarball);
  const { messages, pkg } = await publint({ pack: { tarball: new Uint8Array(readFileSync(filename)).buffer } });
  for (const message of messages) console.error(`${name}: ${formatMessage(message, pkg)}`);
  if (messages.length > 0) process.exitCode = 1;
  console.log(filename);
}

/**
 * Unpacks pnpm's tarball, and points its README and manifest at the repository.
 * @param {import("./published.js").PublishedPackage} published
 * @returns {string} the directory to pack again
 */
function unpackForNpm({ path, tarball }) {
  const directory = join(staging, path);
  mkdirSync(directory, { recursive: true });
  execFileSync("tar", ["-xzf", join(staging, tarball), "-C", directory, "--strip-components=1"]);
  const readme = join(directory, "README.md");
  writeFileSync(readme, withPublicLinks(readFileSync(readme, "utf8"), path, address));
  if (address !== undefined) {
    const manifest = join(directory, "package.json");
    const fields = { ...JSON.parse(readFileSync(manifest, "utf8")), ...repositoryFields(path, address) };
    writeFileSync(manifest, `${JSON.stringify(fields, null, 2)}\n`);
  }
  return directory;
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
