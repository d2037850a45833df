import { allExtensions } from "@audit-record/extensions";
import { describe, expect, test } from "vitest";
import { checkVector, loadVectors } from "../src/index.js";
import { FORM_MISTAKES } from "./planted/form-mistakes.js";
import { EMISSION_MISTAKES } from "./planted/other-mistakes.js";
import { build } from "./planted/steps.js";
import { VERDICT_MISTAKES } from "./planted/verdict-mistakes.js";

const MUST = loadVectors({ only: ["must"] });
const MISTAKES = { ...FORM_MISTAKES, ...VERDICT_MISTAKES, ...EMISSION_MISTAKES };

describe.each(allExtensions)("an implementation that knows only $type", (extension) => {
  async function firstFailure(changes, op) {
    const implementation = build(changes, [extension], [op]);
    for (const vector of MUST) {
      if ((await checkVector(implementation, vector)).status === "failed") return vector.id;
    }
    return undefined;
  }

  test.each(["verify", "emit"])("passes %s if it is right", async (op) => {
    expect(await firstFailure({}, op)).toBeUndefined();
  });

  test.each([
    ["verify", "has a leap day every fourth year"],
    ["verify", "allows an offset"],
    ["verify", "allows a null id"],
    ["verify", "allows no extensions"],
    ["verify", "refuses unknown top-level fields"],
    ["verify", "escapes U+2028 and U+2029, as Go with SetEscapeHTML(false)"],
    ["verify", "skips the first hash"],
    ["verify", "ignores a hash's case"],
    ["verify", "allows any first link"],
    ["verify", "checks only the first link"],
    ["verify", "allows a repeated id"],
    ["emit", "uses the caller's time"],
    ["emit", "merges identical events"],
    ["emit", "records forbidden text"],
  ])("fails %s if it %s", async (op, mistake) => {
    expect(MISTAKES).toHaveProperty([mistake]);
    expect(await firstFailure(MISTAKES[mistake], op)).toBeDefined();
  });
});
