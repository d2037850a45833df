import { expect, test } from "vitest";
import { CLI } from "../run-cli.js";
import { PROPOSED, PYTHON, skipWithoutPython, strictRun } from "./examples.js";

test("audit-record verify passes every vector that a verifier can be given", async () => {
  expect(await strictRun(["--verifier"], [process.execPath, CLI, "verify", "{}"])).toMatchObject({
    failures: [],
    status: 0,
  });
});

test("the Python implementation works as a verifier", async (context) => {
  skipWithoutPython(context);
  const flags = ["--verifier", "--only", "C-REC-4", "--only", "core/string/literal/"];
  expect(await strictRun(flags, [...PYTHON, "--verify", "{}"])).toMatchObject({ failures: [], status: 0 });
});

test("Python and TypeScript agree on generated records", async (context) => {
  skipWithoutPython(context);
  const registry = ["--registry", PROPOSED];
  const report = await strictRun(["--random", "10000", "--seed", "1", ...registry], [...PYTHON, ...registry]);
  expect(report).toMatchObject({ failures: [], status: 0, passed: 10000 });
});
