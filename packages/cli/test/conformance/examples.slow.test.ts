import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { runConformance } from "@audit-record/conformance";
import { allExtensions } from "@audit-record/extensions";
import { expect, test } from "vitest";
import { CLI, runMain, scratchDirectory } from "../run-cli.js";
import { PROPOSED, PYTHON, skipWithoutPython, strictRun } from "./examples.js";

// Each of the tests with --verifier starts a process for every vector, so they take only a few.
const FEW = ["--only", "core/ids/"];

test("audit-record verify passes every vector that a verifier can be given", async () => {
  const file = join(scratchDirectory(), "trail.jsonl");
  const verify = async (records) => {
    writeFileSync(file, records.map((record) => `${record}\n`).join(""));
    const { status, stdout, stderr } = await runMain(["verify", file]);
    return { ok: status === 0, reason: stdout + stderr };
  };
  const command = { name: "command", version: "1", extensions: allExtensions.map(({ type }) => type), verify };
  const { results, passed } = await runConformance(command, { strict: true });
  expect(results.filter(({ status }) => status !== "passed" && status !== "skipped")).toEqual([]);
  expect(passed).toBeGreaterThan(1000);
});

test("audit-record verify works as a verifier", async () => {
  const report = await strictRun(["--verifier", ...FEW], [process.execPath, CLI, "verify", "{}"]);
  expect(report).toMatchObject({ failures: [], status: 0 });
});

test("the Python implementation works as a verifier", async (context) => {
  skipWithoutPython(context);
  const flags = ["--verifier", ...FEW, "--only", "core/string/literal/"];
  expect(await strictRun(flags, [...PYTHON, "--verify", "{}"])).toMatchObject({ failures: [], status: 0 });
});

test("Python and TypeScript agree on generated records", async (context) => {
  skipWithoutPython(context);
  const registry = ["--registry", PROPOSED];
  const report = await strictRun(["--random", "10000", "--seed", "1", ...registry], [...PYTHON, ...registry]);
  expect(report).toMatchObject({ failures: [], status: 0, passed: 10000 });
});
