// Rewrites every generated file and the lockfile. With --check it only says which of them are stale.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ensureInstalled, packageDirectories, pnpm, ROOT } from "./workspace.js";

const args = process.argv.slice(2);
const checkOnly = args.includes("--check");
if (args.some((arg) => arg !== "--check")) fail("Usage: npm run generate [-- --check]", 2);

// A frozen install fails on a stale lockfile, so it is the check of that file.
if (checkOnly) ensureInstalled();
else install();

const { loadFromSource } = await import("../packages/generator/load.js");
/** @type {typeof import("../packages/generator/src/from-schemas.js")} */
const { applyPlan, planFromSchemas, staleFiles } = await loadFromSource("from-schemas");
settle(await planFromSchemas(ROOT));

/** @type {typeof import("../packages/generator/src/from-entries.js")} */
const { planFromEntries } = await loadFromSource("from-entries");
const plan = await planFromEntries(ROOT).catch((error) => {
  if (error.code === "invalid-registry") fail(error.message, 1);
  throw error;
});
if (settle(plan).some((path) => /^packages\/[^/]+(\/package\.json)?$/.test(path))) install();

/**
 * @param {import("../packages/generator/src/plan.js").Plan} plan
 * @returns {string[]} the paths that changed
 */
function settle(plan) {
  const stale = checkOnly ? staleFiles(ROOT, plan) : applyPlan(ROOT, plan);
  if (checkOnly && stale.length > 0) fail(`Stale; run "npm run generate":\n  ${stale.join("\n  ")}`, 1);
  for (const path of stale) console.log(`${path in plan.files ? "wrote  " : "removed"} ${path}`);
  return stale;
}

/**
 * Installs, and brings the lockfile up to date. pnpm refuses a workspace in which a package is missing, so a generated
 * one that is depended on and does not exist yet gets a bare manifest, which the generator then replaces or removes.
 * @returns {void}
 */
function install() {
  for (const directory of [...packageDirectories(), "bench", "examples", "scripts"]) {
    const { dependencies, devDependencies } = JSON.parse(readFileSync(join(ROOT, directory, "package.json"), "utf8"));
    for (const name of Object.keys({ ...dependencies, ...devDependencies })) {
      const generated = /^@audit-record\/(ext-.+|extensions)$/.exec(name)?.[1];
      if (!generated || existsSync(join(ROOT, "packages", generated, "package.json"))) continue;
      mkdirSync(join(ROOT, "packages", generated), { recursive: true });
      writeFileSync(join(ROOT, "packages", generated, "package.json"), JSON.stringify({ name, version: "0.0.0" }));
    }
  }
  pnpm(["install", "--no-frozen-lockfile", "--prefer-offline", "--prod=false", "--config.confirmModulesPurge=false"]);
}

/**
 * @param {string} message
 * @param {number} status
 * @returns {never}
 */
function fail(message, status) {
  console.error(message);
  process.exit(status);
}
