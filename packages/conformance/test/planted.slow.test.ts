import { allExtensions } from "@audit-record/extensions";
import { describe, expect, test } from "vitest";
import { checkVector, loadVectors, runConformance } from "../src/index.js";
import { FORM_MISTAKES, HASH_MISTAKES, KEY_MISTAKES } from "./planted/form-mistakes.js";
import { ALGORITHM_MISTAKES, EMISSION_MISTAKES, MANIFEST_MISTAKES } from "./planted/other-mistakes.js";
import { OTHER_RULINGS } from "./planted/other-rulings.js";
import { build } from "./planted/steps.js";
import { VERDICT_MISTAKES } from "./planted/verdict-mistakes.js";

// Refusing a vector costs an exception, and nobody reads its stack.
Error.stackTraceLimit = 0;

const MUST = loadVectors({ only: ["must"] });
// The contract's own escaping. An implementation that lacks a rule seals otherwise with it than with a JSON library.
const BY_HAND = { quote: (text) => `"${text.replace(/["\\]/g, "\\$&")}"` };

async function firstFailure(changes, op, vectors = MUST) {
  const implementation = build(changes, allExtensions, [op]);
  for (const vector of vectors.filter(({ request }) => request.op === op)) {
    if ((await checkVector(implementation, vector)).status === "failed") return vector.id;
  }
  return undefined;
}

test.each([{}, BY_HAND])("with no mistake planted, every must vector passes", async (changes) => {
  const { results } = await runConformance(build(changes, allExtensions), { only: ["must"] });
  expect(results.filter(({ status }) => status !== "passed")).toEqual([]);
});

// `verify` alone is all that --verifier has.
describe.each([
  [FORM_MISTAKES, ["canonicalize", "hash", "verify"]],
  [HASH_MISTAKES, ["hash", "verify"]],
  [KEY_MISTAKES, ["canonicalize", "hash"]],
  [VERDICT_MISTAKES, ["verify"]],
  [MANIFEST_MISTAKES, ["manifest"]],
  [EMISSION_MISTAKES, ["emit"]],
])("must vectors catch, with each operation on its own, one that", (mistakes, ops) => {
  test.each(Object.entries(mistakes))("%s", async (_, mistake) => {
    for (const op of ops) expect(await firstFailure(mistake, op), op).toBeDefined();
    if (mistakes === FORM_MISTAKES) expect(await firstFailure({ ...BY_HAND, ...mistake }, "verify")).toBeDefined();
  });
});

test.each(Object.entries(ALGORITHM_MISTAKES))("a ruling catches one that %s", async (_, mistake) => {
  expect(await firstFailure(mistake, "manifest")).toBeUndefined();
  expect(await firstFailure(mistake, "manifest", loadVectors({ only: ["RUL-7.5"] }))).toBeDefined();
});

test.each(Object.entries(OTHER_RULINGS))("an implementation conforms that %s", async (_, changes) => {
  const { results } = await runConformance(build(changes, allExtensions), { only: ["must"] });
  expect(results.filter(({ status }) => status !== "passed").map(({ id }) => id)).toEqual([]);
});
