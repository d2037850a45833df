import { describe, expect, test } from "vitest";
import { verifyChain } from "../src/index.js";
import { canonicalOf, chainOf, extensions, hashOf, linesOf, RELEASED } from "./support/trail.js";

const verify = (records, options) => verifyChain(linesOf(records), { extensions, ...options });
const caller = (data) => ({ extensions: { "caller-governance": { purpose_declared: "p", ...data } } });
const admission = (clearance_decision) => ({ "admission-control": { server_id: "s", clearance_decision } });
const security = (quarantine_decision) => ({ "runtime-security": { ...RELEASED, quarantine_decision } });
const CALLER = "/extensions/caller-governance";

describe("a rightly sealed record in the middle of a chain gives one finding", () => {
  const verdicts = {
    error: { ok: false, consistent: true, conforming: false },
    warning: { ok: true, consistent: true, conforming: true },
    note: { ok: true, consistent: true, conforming: true },
  };
  test.each([
    ["error", "invalid-core", "/event_id", { event_id: "" }],
    ["error", "invalid-core", "/principal_id", { principal_id: " " }],
    ["error", "invalid-core", "/event_type", { event_type: "" }],
    ["error", "invalid-core", "/tool_name", { tool_name: false }],
    ["error", "invalid-core", "/outcome", { outcome: "recorded" }],
    ["error", "invalid-core", "/outcome", { outcome: " allowed" }],
    ["error", "invalid-core", "/occurred_at", { occurred_at: "2026-02-30T00:00:00.000Z" }],
    ["error", "invalid-core", "/extensions", { extensions: {} }],
    ["error", "invalid-core", "/anchor_witness", { anchor_witness: "w" }],
    ["error", "unregistered-extension", "/extensions/constructor", { extensions: { constructor: {} } }],
    ["error", "invalid-extension", CALLER, { extensions: { "caller-governance": null } }],
    ["error", "invalid-extension", `${CALLER}/purpose_declared`, caller({ purpose_declared: undefined })],
    ["error", "invalid-extension", `${CALLER}/purpose_declared`, caller({ purpose_declared: null })],
    ["error", "invalid-extension", `${CALLER}/flagged`, caller({ flagged: "true" })],
    ["error", "invalid-extension", `${CALLER}/sources_touched`, caller({ sources_touched: "[]" })],
    ["error", "invalid-extension", `${CALLER}/more`, caller({ more: { a: "b" } })],
    ["error", "invalid-extension", `${CALLER}/é`, caller({ é: "b" })],
    ["error", "outcome-conflict", "/outcome", { extensions: security("quarantine") }],
    ["error", "duplicate-event-id", "/event_id", { event_id: "e1" }],
    ["warning", "not-normalized", "/tool_name", { tool_name: "e\u0301" }],
    ["warning", "unregistered-field", `${CALLER}/toString`, caller({ toString: "b" })],
    ["warning", "unregistered-event-type", "/event_type", { event_type: "policy_evaluation" }],
    ["warning", "recorded-gap", undefined, { event_type: "audit_gap", outcome: "error" }],
    ["note", "unprotected-field", "/seq", { seq: 2 }],
    ["note", "clock-backwards", "/occurred_at", { occurred_at: "2025-01-01T00:00:00.000Z" }],
  ])("%s %s at %s", async (severity, code, pointer, change) => {
    const records = chainOf([{}, change, {}]);
    const report = await verify(records);
    expect(report).toMatchObject({ ...verdicts[severity], findings: [{ severity, code, line: 2, record: 2 }] });
    expect(report.findings[0].pointer).toBe(pointer);
    expect((await verify(records, { strict: true })).ok).toBe(severity === "note");
    expect((await verify(records, { integrityOnly: true })).ok).toBe(true);
  });
});

test.each([
  ["malformed", (line) => line.slice(0, -9)],
  ["malformed", () => "[]"],
  ["duplicate-key", (line) => line.replace("{", '{"outcome":"denied",')],
  ["incomplete-record", (line) => line.replace('"tool_name":"export",', "")],
  ["incomplete-record", (line) => line.replace(/,"event_hash":"\w+"/, "")],
  ["no-canonical-form", (line) => line.replace('"export"', "7")],
])("a record that cannot be hashed is one %s, which breaks both verdicts", async (code, damage) => {
  const lines = linesOf(chainOf(3));
  const report = await verify(lines.with(1, damage(lines[1])), { integrityOnly: true });
  expect(report).toMatchObject({ ok: false, consistent: false, conforming: false, findings: [{ code, line: 2 }] });
});

test.each([
  [admission("admitted"), ["allowed", "error"]],
  [admission("deferred"), ["deferred", "error"]],
  [admission("denied"), ["denied", "error"]],
  [security("release"), ["allowed", "deferred", "denied", "error"]],
  [security("hold"), ["deferred", "denied", "error"]],
  [{ ...admission("admitted"), ...security("quarantine") }, ["deferred", "denied", "error"]],
  [{ ...admission("denied"), ...security("release") }, ["denied", "error"]],
])("%j goes with %j", async (data, legal) => {
  for (const outcome of ["allowed", "deferred", "denied", "error"]) {
    const { counts } = await verify(chainOf([{ outcome, extensions: data }]));
    expect(counts, outcome).toEqual(legal.includes(outcome) ? {} : { "outcome-conflict": 1 });
  }
});

test("ids are compared once normalised, and across segments", async () => {
  const records = [...chainOf([{ event_id: "\u00e9" }]), ...chainOf([{ event_id: "e\u0301 " }])];
  expect((await verify(records, { allowSegments: true })).counts["duplicate-event-id"]).toBe(1);
});

test("text that is not normalised is an edit where the writer stores none", async () => {
  const report = await verify(chainOf([{ tool_name: "export " }]), { normalizedOnly: true });
  expect(report).toMatchObject({ consistent: false, findings: [{ code: "not-normalized", severity: "error" }] });
});

test.each([
  ["non-ASCII", (record) => hashOf(canonicalOf(record).replace("é", "\\u00e9"))],
  ["not normalised", (record) => hashOf(canonicalOf(record).replace("é", "e\u0301"))],
  ["upper-case", (record) => record.event_hash.toUpperCase()],
  ["sha-512", (record) => hashOf(canonicalOf(record), "sha512")],
  ["changed after sealing", () => "0".repeat(64)],
])("a wrong hash fails, and its cause is given as %s", async (cause, hash) => {
  const [record] = chainOf([{ tool_name: "e\u0301" }]);
  const { consistent, findings } = await verify([{ ...record, event_hash: hash(record) }]);
  expect(consistent).toBe(false);
  expect(findings[0]).toMatchObject({ code: "hash-mismatch", message: expect.stringContaining(cause) });
});

test.each(["2026-06-01T00:00:00Z", "2026-06-01 02:00:00+02", "2026-06-01T00:00:00.000000+00:00"])(
  "a time that an export rewrote as %s fails, and is given as the cause",
  async (occurred_at) => {
    const { consistent, findings } = await verify([{ ...chainOf(1)[0], occurred_at }]);
    expect(consistent).toBe(false);
    expect(findings[0].message).toContain("reformatted the time");
  },
);

test("every finding is counted, and the first 100 of a code are kept", async () => {
  const report = await verify(chainOf(3000).map((record) => ({ ...record, principal_id: "mallory" })));
  expect(report.counts).toEqual({ "hash-mismatch": 3000 });
  expect(report.findings.map(({ record }) => record)).toEqual(Array.from({ length: 100 }, (_, index) => index + 1));
});

test("a required event type must occur", async () => {
  const report = await verify(chainOf(2), { requireEvents: ["tool_call", "session_close"] });
  expect(report).toMatchObject({ consistent: true, conforming: false, counts: { "missing-event": 1 } });
});
