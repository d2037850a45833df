// Installs and builds the workspace on demand. It runs before any dependency exists, so it imports none.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));

const PNPM = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8")).packageManager;
const NOT_BUILD_INPUT = new Set(["node_modules", "dist", "test", ".turbo"]);

/** Installs the dependencies, unless the lockfile and the set of packages are as they were last time. */
export function ensureInstalled() {
  const state = () => fingerprint(["pnpm-lock.yaml", ...packageDirectories().map((path) => `${path}/package.json`)]);
  whenChanged("installed", state, () => {
    console.error("Installing dependencies…");
    pnpm(["install", "--frozen-lockfile", "--prod=false", "--config.confirmModulesPurge=false"]);
  });
}

/** Installs and builds whatever is missing or out of date. Even a fully cached turbo run costs seconds. */
export function ensureBuilt() {
  ensureInstalled();
  const inputs = ["pnpm-lock.yaml", "tsconfig.base.json", "turbo.json", "packages", "registry", "vectors"];
  const built = () => packageDirectories().filter((path) => existsSync(join(ROOT, path, "dist")));
  whenChanged(
    "built",
    () => `${fingerprint(inputs)} ${built().length}`,
    () => {
      console.error("Building…");
      pnpm(["exec", "turbo", "run", "build", "--output-logs=errors-only"]);
    },
  );
}

/**
 * Runs the pinned pnpm in the repository's root. Its output is shown only if it fails, which ends this process.
 * @param {string[]} args
 * @returns {string} what it printed on standard output
 */
export function pnpm(args) {
  const run = spawnSync("npx", ["--yes", PNPM, ...args], {
    cwd: ROOT,
    encoding: "utf8",
    maxBuffer: 1 << 28,
    stdio: ["ignore", "pipe", "pipe"],
    shell: process.platform === "win32",
    // `npm start -s` would otherwise silence the reason for a failure too.
    env: { ...process.env, npm_config_loglevel: "warn", TURBO_TELEMETRY_DISABLED: "1" },
  });
  if (run.status === 0) return run.stdout;
  console.error(`${run.stdout ?? ""}${run.stderr ?? ""}pnpm ${args.join(" ")} failed. ${run.error?.message ?? ""}`);
  process.exit(2);
}

/** @returns {string[]} each package's directory, relative to the root */
export function packageDirectories() {
  return readdirSync(join(ROOT, "packages"))
    .map((name) => `packages/${name}`)
    .filter((path) => existsSync(join(ROOT, path, "package.json")));
}

/**
 * @param {string} name
 * @param {() => string} state
 * @param {() => void} step
 */
function whenChanged(name, state, step) {
  const stamp = join(ROOT, "node_modules", `.${name}`);
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === state()) return;
  rmSync(stamp, { force: true });
  step();
  writeFileSync(stamp, state());
}

/**
 * @param {string[]} paths
 * @returns {string} a digest of the names, sizes and times of all files under those paths
 */
function fingerprint(paths) {
  const digest = createHash("sha256");
  /** @type {(path: string) => void} */
  const visit = (path) => {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats?.isDirectory()) digest.update(`${path} ${stats?.size} ${stats?.mtimeMs}\n`);
    else for (const name of readdirSync(path)) if (!NOT_BUILD_INPUT.has(name)) visit(join(path, name));
  };
  for (const path of paths) visit(join(ROOT, path));
  return digest.digest("hex");
}
