import { allExtensions } from "@audit-record/extensions";
import { describe, expect, test } from "vitest";
import { loadVectors, runConformance } from "../src/index.js";
import { summarise } from "../src/report.js";
import { build } from "./planted/steps.js";

const right = build({}, allExtensions);

describe("a newer entry of a known type", () => {
  const type = "runtime-security";
  const entry = structuredClone(allExtensions.find((each) => each.type === type).entry);
  entry.properties.severity.enum.push("critical");
  entry.properties.policy_id.pattern = "@";
  const extensions = [{ type, entry, supersedes: true }];
  const only = [`ext/${type}/severity/vocabulary/`, "core/several/two/", "core/policy-id/"];

  test("passes an implementation that follows it, and fails one that does not", async () => {
    const follower = build({}, [...allExtensions.filter((each) => each.type !== type), ...extensions]);
    expect(await runConformance(follower, { extensions, only })).toMatchObject({ ok: true, failed: 0 });
    const { results } = await runConformance(right, { extensions, only });
    expect(results.find(({ id }) => id.endsWith("/word/critical")).status).toBe("failed");
  });

  test("leaves our readings as rulings", () => {
    const vectors = loadVectors({ extensions, only: [`ext/${type}/drift_status/vocabulary/not/`] });
    expect(new Set(vectors.map(({ level }) => level))).toEqual(new Set(["ruling"]));
  });
});

test.each([
  ["runtime_security", ['It lists "runtime_security": did you mean "runtime-security"?']],
  ["runtime-securty", ['It lists "runtime-securty": did you mean "runtime-security"?']],
  ["something-else", undefined],
])("suggests a skipped type only if the listed %s resembles it", async (name, hints) => {
  const only = ["core/chain/two", "core/mixed/two-layers"];
  const report = await runConformance({ ...right, extensions: ["caller-governance", name] }, { only });
  expect(report.hints).toEqual(hints);
});

test.each([
  ["skipped", true],
  ["passed", false],
])("a listed rule with one pass, whose other vector is %s, lets the run pass: %s", async (status, ok) => {
  const results = ["passed", status].map((each, index) => ({ id: `v${index}`, rule: "REQ-6.2", status: each }));
  const hello = { name: "n", version: "1", ops: [], extensions: [] };
  expect((await summarise(hello, results, { whole: true, extensions: [], expectedFailures: ["REQ-6.2"] })).ok).toBe(ok);
});

test.each([
  ["core/several/two/runtime-security/invalid", /but is "no-such-word"\.$/],
  ["core/chain/first/deleted", /links to "[0-9a-f]{64}"\.$/],
  ["core/chain/empty", /^There are no records\.$/],
])("the fault of %s holds no advice about our verifier", async (id, fault) => {
  const { causes } = await runConformance({ ...right, verify: () => ({ ok: true }) }, { only: [id] });
  expect(causes[0].example.fault).toMatch(fault);
});

test("skipping a provisional type that we ship passes requireComplete", async () => {
  const only = ["core/chain/two", "ext/call-evidence/@chain"];
  const mine = { ...right, extensions: ["caller-governance"] };
  expect(await runConformance(mine, { only, requireComplete: true })).toMatchObject({ ok: true, skipped: 1 });
});
