import { readFileSync } from "node:fs";
import { allExtensions } from "@audit-record/extensions";
import { expect, test } from "vitest";
import { isOnChecklist, wordsOf } from "../src/causes/rules.js";
import { inProcess } from "../src/implementation.js";
import { loadVectors, runConformance } from "../src/index.js";
import { compareAtRandom } from "../src/random/compare.js";
import { build } from "./planted/steps.js";

const RULES = [...new Set(loadVectors().map(({ rule }) => rule))];
const mustCauses = ({ causes }) => causes.filter(({ level }) => level === "must");

test("every rule that a vector cites has words", () => {
  expect(RULES.filter((rule) => wordsOf(rule) === rule)).toEqual([]);
});

test("the requirements off the checklist are those that spec/ lists", () => {
  const page = readFileSync(new URL("../../../spec/README.md", import.meta.url), "utf8");
  const listed = page.slice(page.indexOf("| Only the body"), page.indexOf("## Terms")).match(/REQ-\d\.\d+/g);
  expect(RULES.filter((rule) => rule.startsWith("REQ") && !isOnChecklist(rule)).sort()).toEqual(listed.sort());
});

test("a missing extension check is one cause, after missed tampering, and its example names the field", async () => {
  const lax = build({ isValid: () => true, follows: () => true }, allExtensions, ["verify"]);
  const only = ["ext/*/severity/*", "ext/*/policy_id/pattern/*", "core/chain/swapped"];
  const [links, data, ...others] = mustCauses(await runConformance(lax, { only }));
  expect(links).toMatchObject({ count: 1, example: { id: "core/chain/swapped" } });
  expect(data.rules.map(({ rule }) => rule).sort()).toEqual(["REQ-1.12", "REQ-1.13", "REQ-1.14"]);
  expect(data.example.pointer).toBe("/extensions/runtime-security/severity");
  expect(others).toEqual([]);
});

test("a hash that is always wrong is one cause, and does not interoperate", async () => {
  const report = await runConformance({
    name: "n",
    version: "1",
    extensions: [],
    hash: () => ({ ok: true, hash: "0" }),
  });
  const [first] = report.causes;
  expect(first.example.id).toBe("core/record/good/hash");
  expect(first.count).toBe(report.results.filter(({ level, expected }) => level === "must" && expected?.ok).length);
  expect(report.interoperability).toEqual({ hashes: "differ", links: "untested" });
});

test.each([
  [{}, "agree"],
  [{ nfc: (text) => text }, "partly"],
])("hashes agree only if those of all honest records do", async (changes, hashes) => {
  const report = await runConformance({ ...build(changes, allExtensions, ["hash"]), extensions: [] });
  expect(report.interoperability.hashes).toBe(hashes);
});

test("a listed rule excuses its failures, and is stale once it has none", async () => {
  const lax = build({ isStrong: () => true }, allExtensions, ["manifest"]);
  const listed = await runConformance(lax, { strict: true, only: ["RUL-7.5"], expectedFailures: ["RUL-7.5"] });
  expect(listed).toMatchObject({ ok: true, failed: 6, causes: [] });
  expect((await runConformance(lax, { expectedFailures: ["RUL-7.5"] })).ok).toBe(true);
  expect((await runConformance(lax, { expectedFailures: ["REQ-7.1"] })).ok).toBe(false);
});

test.each([
  ["provisional", false],
  ["registered", false],
])("skipping a supplied %s extension passes requireComplete: %s", async (status, ok) => {
  const entry = JSON.parse(readFileSync(new URL("fixtures/registry/test-optional.json", import.meta.url), "utf8"));
  entry["x-registration"].status = status;
  const report = await runConformance(build({}, allExtensions), {
    extensions: [{ type: "test-optional", entry }],
    only: ["core/chain/two", "ext/test-optional/@chain"],
    requireComplete: true,
  });
  expect(report).toMatchObject({ ok, passed: 1, skipped: 1 });
});

test("an operation that no vector can test is an error that names the near miss", async () => {
  const yes = () => ({ ok: true });
  const typo = { name: "n", version: "1", extensions: ["caller_governance"], verify: yes, manifest: yes };
  await expect(runConformance(typo)).rejects.toThrow(/"verify".*"caller_governance".*"caller-governance"/);
});

test("a random trial cites the rule that the record breaks", async () => {
  const security = allExtensions.filter(({ type }) => type === "runtime-security");
  const subject = inProcess(build({ hasType: () => true }, security, ["verify"]));
  const results = await compareAtRandom(subject, { extensions: security, count: 200, seed: "1" });
  expect(results.at(-1)).toMatchObject({ status: "failed", requirement: "C-REC-1", rule: "REQ-1.12" });
});
