import { allExtensions } from "@audit-record/extensions";
import { describe, expect, test } from "vitest";
import { checkVector, loadVectors, runConformance } from "../src/index.js";
import { build, RIGHT } from "./planted/steps.js";

const right = build({}, allExtensions);
const ids = (...only) => loadVectors({ only }).map(({ id }) => id);
const vector = (id) => loadVectors({ only: [id] })[0];

describe("only", () => {
  test("takes an exact id over those that begin with it", () => {
    expect(ids("core/chain/long")).toEqual(["core/chain/long"]);
  });

  test("takes a start, a glob, a class, a number or a level", () => {
    expect(ids("core/chain/long/")).toHaveLength(4);
    expect(ids("core/known-answer/*/hash")).toEqual(
      ["one-extension", "two-extensions"].map((name) => `core/known-answer/${name}/hash`),
    );
    for (const [key, value] of Object.entries({ requirement: "C-REC-7", rule: "REQ-1.1", level: "ruling" })) {
      expect(loadVectors({ only: [value] })).toEqual(loadVectors().filter((each) => each[key] === value));
    }
  });

  test.each(["core/nothing", "", "C-REC-8"])("refuses %j, even beside a pattern that matches", (pattern) => {
    expect(() => ids("C-REC-1", pattern)).toThrow(expect.objectContaining({ code: "unknown-vector" }));
  });
});

describe("a run", () => {
  // This implementation keeps the last of two equal keys.
  const only = ["core/record/good/verify", "core/repeated-key/first-differs/verify"];

  test("fails on a ruling only when it is strict", async () => {
    expect(await runConformance(right, { only })).toMatchObject({ ok: true, passed: 1, failed: 1, complete: false });
    expect(await runConformance(right, { only, strict: true })).toMatchObject({ ok: false, passed: 1, failed: 1 });
  });

  test("excuses a listed failure, and fails on a listed pass", async () => {
    expect((await runConformance(right, { only, strict: true, expectedFailures: only.slice(1) })).ok).toBe(true);
    expect((await runConformance(right, { only, strict: true, expectedFailures: only })).ok).toBe(false);
  });

  test("skips what needs an operation or an extension that is not offered", async () => {
    const report = await runConformance({ name: "n", version: "1", extensions: [], manifest: right.manifest });
    expect(report).toMatchObject({ complete: false, skipped: loadVectors().length - ids("C-REC-7").length });
  });

  test("is an error if nothing is judged", async () => {
    await expect(runConformance({ name: "idle", version: "1", extensions: [] })).rejects.toMatchObject({
      code: "nothing-judged",
    });
  });

  test.each([true, false])("fails an implementation that always answers %s", async (ok) => {
    for (const op of ["canonicalize", "hash", "verify", "manifest", "emit"]) {
      const report = await runConformance({
        name: "same",
        version: "1",
        extensions: right.extensions,
        [op]: () => ({ ok }),
      });
      expect(report.ok, op).toBe(false);
    }
  });
});

describe("one vector", () => {
  test.each([
    ["throws", () => RIGHT.missing()],
    ["returns nothing", () => undefined],
    ["returns a bare boolean", () => false],
    ["returns ok as text", () => ({ ok: "false" })],
  ])("is a crash, not a refusal, if the implementation %s", async (_, verify) => {
    expect((await checkVector({ ...right, verify }, vector("core/chain/swapped"))).status).toBe("crashed");
  });

  test("gives the first differing byte, not character", async () => {
    const each = vector("core/string/escape/latin-1/canonicalize");
    const canonical = each.expected.canonical.replace("\u00ff", "y");
    const { firstDifference } = await checkVector({ ...right, canonicalize: () => ({ ok: true, canonical }) }, each);
    // The one letter before it that is not ASCII takes two bytes.
    expect(firstDifference).toBe(each.expected.canonical.indexOf("\u00ff") + 1);
  });

  test("lets a recorder add records and fields of its own", async () => {
    const own = {
      principal_id: "recorder",
      tool_name: null,
      extensions: { "caller-governance": { purpose_declared: "start" } },
    };
    const toRecord = (events) => [{ ...events[0], ...own }, ...events.map((event) => ({ ...event, host: "a" }))];
    expect((await checkVector(build({ toRecord }, allExtensions), vector("core/emit/outcomes"))).status).toBe("passed");
  });

  test("judges a recorder by the events as they were sent", async () => {
    const emit = (events) => right.emit(events.splice(0).slice(1));
    expect((await checkVector({ ...right, emit }, vector("core/emit/outcomes"))).status).toBe("failed");
  });
});
