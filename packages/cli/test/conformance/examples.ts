import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { runMain } from "../run-cli.js";

const path = (relative) => fileURLToPath(new URL(`../../../../${relative}`, import.meta.url));

export const PROPOSED = path("packages/conformance/test/fixtures/registry");
export const TYPESCRIPT = [process.execPath, path("examples/adapters/typescript/adapter.js")];
export const PYTHON = ["python3", "-B", path("examples/adapters/python/adapter.py")];

export function skipWithoutPython({ skip }) {
  if (spawnSync("python3", ["--version"]).status === 0) return;
  if (process.env.AUDIT_RECORD_REQUIRE_ALL) throw new Error("python3 is not installed.");
  skip("python3 is not installed");
}

/** The report of a strict run, with only the results that are failures. */
export async function strictRun(flags, command) {
  const { status, stdout } = await runMain([
    "conformance",
    "--json",
    "--strict",
    "--timeout",
    "60",
    ...flags,
    "--",
    ...command,
  ]);
  const { results, ...report } = JSON.parse(stdout);
  return { status, ...report, failures: results.filter((result) => result.request) };
}
