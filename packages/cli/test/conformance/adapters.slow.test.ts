import { expect, test } from "vitest";
import { PROPOSED, PYTHON, skipWithoutPython, strictRun, TYPESCRIPT } from "./examples.js";

const REGISTRY = ["--registry", PROPOSED];

test("the TypeScript packages pass every vector, with those of proposed extensions", async () => {
  const report = await strictRun(REGISTRY, [...TYPESCRIPT, ...REGISTRY]);
  expect(report).toMatchObject({ failures: [], status: 0, complete: true });
});

// It is not asked to be complete, since it leaves out an extension whose pattern Python cannot read.
test("so does the Python implementation", async (context) => {
  skipWithoutPython(context);
  const report = await strictRun(REGISTRY, [...PYTHON, ...REGISTRY]);
  expect(report).toMatchObject({ failures: [], status: 0 });
  expect(report.implementation.ops).toHaveLength(5);
  expect(report.implementation.extensions).toEqual(
    expect.arrayContaining([
      "admission-control",
      "caller-governance",
      "runtime-security",
      "test-kinds",
      "test-linked",
      "test-optional",
    ]),
  );
});
