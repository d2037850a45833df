// Publishes the tarballs that `npm run pack` wrote. It skips what npm has already, so a failed run can be repeated.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { publishedPackages } from "./published.js";
import { HOW_TO_SET, repositoryAddress } from "./repository.js";

/** @typedef {import("./published.js").PublishedPackage} PublishedPackage */

const [source, ...extra] = process.argv.slice(2);
if (source === undefined || source.startsWith("-") || extra.length > 0) refuse("Usage: node scripts/publish.js DIR");

const address = repositoryAddress() ?? refuse(`Cannot publish: the repository has no address. ${HOW_TO_SET}`);
const workflowRepository = process.env.GITHUB_REPOSITORY;
if (workflowRepository && address !== `https://github.com/${workflowRepository}`) {
  refuse(`Cannot publish: this workflow runs in ${workflowRepository}, but the address is ${address}. ${HOW_TO_SET}`);
}

const packages = inDependencyOrder(publishedPackages()).map((each) => ({
  ...each,
  file: resolve(source, each.tarball),
}));
for (const { file } of packages) {
  if (!existsSync(file) || repositoryOf(file) !== `git+${address}.git`) {
    refuse(`Cannot publish: ${file} is missing, or was not packed for ${address}. Run \`npm run pack -- DIR\`.`);
  }
}

const versions = new Map(packages.map(({ name }) => [name, versionsOnNpm(name)]));
const newNames = packages.map(({ name }) => name).filter((name) => versions.get(name) === undefined);
// Stopping first keeps any package from being published with a dependency that cannot be installed.
if (workflowRepository && newNames.length > 0) {
  refuse(
    `Cannot publish: npm trusts a workflow only for a package that exists, and it has no ${newNames.join(", ")}. ` +
      'See "Publishing a new package" in CONTRIBUTING.md.',
  );
}

for (const { name, version, file } of packages) {
  if (versions.get(name)?.includes(version)) continue;
  // By hand, only new packages are published. The others are left to the workflow, which gives them provenance.
  if (!workflowRepository && !newNames.includes(name)) continue;
  const { status } = spawnSync("npm", ["publish", file, "--access", "public"], { stdio: "inherit" });
  if (status !== 0) refuse(`npm did not publish ${name}@${version}. Once the cause is fixed, run this again.`);
}

/**
 * @param {PublishedPackage[]} all
 * @returns {PublishedPackage[]} the same, each after those that it depends on
 */
function inDependencyOrder(all) {
  /** @type {(each: PublishedPackage) => PublishedPackage[]} */
  const withDependencies = (each) => [
    ...all.filter(({ name }) => each.dependencies.includes(name)).flatMap(withDependencies),
    each,
  ];
  return [...new Set(all.flatMap(withDependencies))];
}

/**
 * @param {string} tarball
 * @returns {string | undefined}
 */
function repositoryOf(tarball) {
  const manifest = execFileSync("tar", ["-xzOf", tarball, "package/package.json"], { encoding: "utf8" });
  return JSON.parse(manifest).repository?.url;
}

/**
 * @param {string} name
 * @returns {string[] | undefined} nothing if npm has no such package
 */
function versionsOnNpm(name) {
  const { status, stdout, stderr } = spawnSync("npm", ["view", name, "versions", "--json"], { encoding: "utf8" });
  if (status === 0) return [JSON.parse(stdout)].flat(2);
  if (stdout?.includes('"E404"')) return undefined;
  return refuse(`${stderr ?? ""}Cannot publish: npm did not say which versions of ${name} it has.`);
}

/**
 * @param {string} message
 * @returns {never}
 */
function refuse(message) {
  console.error(message);
  process.exit(2);
}
