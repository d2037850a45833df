// Runs `registry diff` from the base branch's entries to the working tree's: node scripts/registry-diff.js [BASE]
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { ensureBuilt, ROOT } from "./workspace.js";

const ENTRIES = "registry/extensions";

const base = findBase(process.argv[2] || process.env.AUDIT_RECORD_BASE);
if (base === undefined) console.log("No base commit, so there is no earlier registry to compare with.");
else process.exitCode = compareWith(base);

/**
 * @param {string | undefined} named
 * @returns {string | undefined} the commit that this work began from
 */
function findBase(named) {
  // GitHub names the commit before a branch's first push with zeros.
  if (named && !/^0+$/.test(named)) {
    const commit = git("merge-base", "HEAD", named)?.trim();
    if (commit !== undefined) return commit;
    console.error(`Cannot find where HEAD left ${named}. Fetch it, with its history.`);
    process.exit(2);
  }
  const fork = (git("merge-base", "HEAD", "origin/main") ?? git("merge-base", "HEAD", "main"))?.trim();
  const head = git("rev-parse", "--verify", "HEAD")?.trim();
  if (fork !== undefined && fork !== head) return fork;
  // On the base branch itself, the change is what is not committed yet, or else the last commit.
  return git("status", "--porcelain", "--", ENTRIES) ? head : git("rev-parse", "--verify", "HEAD^")?.trim();
}

/**
 * @param {string} commit
 * @returns {number} the exit status of `registry diff`
 */
function compareWith(commit) {
  ensureBuilt();
  const old = mkdtempSync(join(tmpdir(), "audit-record-base-"));
  try {
    const listing = git("ls-tree", "-z", "--name-only", commit, `${ENTRIES}/`);
    if (listing === undefined) throw new Error(`git cannot list ${ENTRIES} at ${commit}.`);
    for (const path of listing.split("\0").filter((name) => name.endsWith(".json"))) {
      writeFileSync(join(old, basename(path)), git("show", `${commit}:./${path}`) ?? "");
    }
    console.log(`Comparing ${ENTRIES} with commit ${commit.slice(0, 12)}.`);
    const command = ["packages/cli/bin/audit-record.js", "registry", "diff", old, ENTRIES];
    return spawnSync(process.execPath, command, { cwd: ROOT, stdio: "inherit" }).status ?? 2;
  } finally {
    rmSync(old, { recursive: true });
  }
}

/**
 * @param {...string} args
 * @returns {string | undefined} git's output, if it succeeded
 */
function git(...args) {
  const run = spawnSync("git", args, { cwd: ROOT, encoding: "utf8", maxBuffer: 1 << 24 });
  return run.status === 0 ? run.stdout : undefined;
}
