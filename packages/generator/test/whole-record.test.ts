import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv2020 } from "ajv/dist/2020.js";
import { expect, it } from "vitest";
import { readSchemas } from "../src/plan.js";
import { wholeRecordSchema } from "../src/whole-record.js";
import { ROOT } from "./scratch.js";

const readJson = (...path) => JSON.parse(readFileSync(join(ROOT, "registry", ...path), "utf8"));
// In strict mode ajv refuses an unknown keyword or format, and it is given no other file to refer to.
const compile = (schema) => new Ajv2020({ strict: true, allowUnionTypes: true }).compile(schema);
const accepts = compile(readJson("generated", "record.schema.json"));

const caller = (more = {}) => ({ "caller-governance": { purpose_declared: "month end", ...more } });
const gate = (clearance_decision, more = {}) => ({
  "admission-control": { server_id: "s", clearance_decision, ...more },
});
const runtime = (quarantine_decision, more = {}) => ({
  "runtime-security": { drift_status: "none", severity: "low", policy_id: "a/b@1", quarantine_decision, ...more },
});
const record = (fields) =>
  JSON.parse(
    JSON.stringify({
      event_id: "e1",
      occurred_at: "2026-01-31T23:59:59.999Z",
      principal_id: "p",
      event_type: "tool_call",
      tool_name: "t",
      outcome: "allowed",
      extensions: caller(),
      previous_hash: null,
      event_hash: "0a".repeat(32),
      ...fields,
    }),
  );
const outcomesOf = (validate, extensions) =>
  ["allowed", "deferred", "denied", "error"].filter((outcome) => validate(record({ extensions, outcome }))).join(" ");

it.each([
  {},
  ...[{ tool_name: null }, { tool_name: "" }, { anchor_witness: null }, { unknown: [1] }, { event_type: "unlisted" }],
  { previous_hash: "f".repeat(128), event_hash: "f".repeat(128) },
  ...[{ flagged: null }, { unregistered: "x" }, { sources_touched: String.raw`["a\"b","é"]` }].map(withCaller),
  ...["x".repeat(8192), ` ${"x".repeat(8192)}`, "e\u0301".repeat(8192)].map((text) => withCaller({ session_id: text })),
  { extensions: gate("admitted", { tool_allowlist_scope: "" }) },
  { extensions: gate("admitted", { tool_allowlist_scope: "a b é" }) },
  { extensions: runtime("release", { evidence_hash: "SHA-256:aB" }) },
])("accepts valid record %#", (fields) => {
  expect(accepts(record(fields)), JSON.stringify(accepts.errors)).toBe(true);
});

it.each([
  ...Object.keys(record({})).map((field) => ({ [field]: undefined })),
  ...[{ event_id: "" }, { principal_id: "  " }, { event_type: 1 }, { tool_name: "a\nb" }, { outcome: "ok" }],
  ...[{ event_hash: "0A".repeat(32) }, { previous_hash: "" }, { anchor_witness: "x" }],
  ...["00:00:00Z", "00:00:00.000+00:00", "24:00:00.000Z", "23:59:60.000Z", "00:00:00.000000Z"].map((time) => ({
    occurred_at: `2026-01-01T${time}`,
  })),
  ...[{}, [], { "not an id": {} }, { "caller-governance": null }].map((extensions) => ({ extensions })),
  ...[{ purpose_declared: undefined }, { purpose_declared: null }, { flagged: "true" }].map(withCaller),
  ...[{ more: 1 }, { more: {} }, { more: [] }, { é: "x" }, { more: "\u0085" }, { more: "x".repeat(8193) }].map(
    withCaller,
  ),
  ...["a,b", "[]", '[""]', '["a", "b"]', ["a"]].map((sources_touched) => withCaller({ sources_touched })),
  ...["a  b", " a", "a\u00a0b"].map((scope) => ({ extensions: gate("admitted", { tool_allowlist_scope: scope }) })),
  ...[{ severity: "urgent" }, { severity: " low" }, { policy_id: "a@1" }, { evidence_hash: "sha256:xyz" }].map(
    (more) => ({
      extensions: runtime("release", more),
    }),
  ),
])("refuses invalid record %#", (fields) => {
  expect(accepts(record(fields)), JSON.stringify(fields)).toBe(false);
});

it.each([
  [gate("admitted"), "allowed error"],
  [gate("deferred"), "deferred error"],
  [gate("denied"), "denied error"],
  [runtime("release"), "allowed deferred denied error"],
  [runtime("hold"), "deferred denied error"],
  [runtime("quarantine"), "deferred denied error"],
  [{ ...gate("admitted"), ...caller() }, "allowed deferred denied error"],
  [{ ...gate("deferred"), ...caller() }, "deferred denied error"],
  [{ ...gate("admitted"), ...runtime("quarantine") }, "deferred denied error"],
  [{ ...gate("denied"), ...runtime("hold") }, "denied error"],
])("binds the outcome of %j to: %s", (extensions, outcomes) => {
  expect(outcomesOf(accepts, extensions)).toBe(outcomes);
});

it.each([
  ["boolean", "true", true, false],
  ["string", "true", "true", "other"],
])("binds a %s field with an otherwise, but not when it is null or absent", (type, key, listed, unlisted) => {
  const outcomeBinding = { field: "held", values: { [key]: ["deferred"] }, otherwise: ["allowed"] };
  const entry = {
    properties: { held: { type: [type, "null"] } },
    "x-registration": { eventTypes: {}, outcomeBinding },
  };
  const validate = compile(wholeRecordSchema(readSchemas(ROOT).schema("record"), [{ type: "made-up", entry }]));
  const any = "allowed deferred denied error";
  const outcomes = [listed, unlisted, null, undefined].map((held) => outcomesOf(validate, { "made-up": { held } }));
  expect(outcomes).toEqual(["deferred error", "allowed error", any, any]);
});

it("takes a field that every object inherits for absent, unless the record has it", () => {
  const entry = {
    required: ["valueOf"],
    properties: { toString: { type: "string", maxLength: 1 }, valueOf: { type: "boolean" } },
    "x-registration": { eventTypes: {}, outcomeBinding: { field: "toString", values: {}, otherwise: ["denied"] } },
  };
  const validate = compile(wholeRecordSchema(readSchemas(ROOT).schema("record"), [{ type: "made-up", entry }]));
  const data = [{ valueOf: true }, { valueOf: true, toString: "a" }, { valueOf: true, toString: "ab" }, {}];
  const outcomes = data.map((each) => outcomesOf(validate, { "made-up": each }));
  expect(outcomes).toEqual(["allowed deferred denied error", "denied error", "", ""]);
});

it("knows the calendar", () => {
  const pad = (number, width) => String(number).padStart(width, "0");
  const leapDays = Array.from({ length: 10_000 }, (_, year) => `${pad(year, 4)}-02-29`);
  const days = Array.from(
    { length: 14 * 33 },
    (_, index) => `2026-${pad(index % 14, 2)}-${pad(Math.floor(index / 14), 2)}`,
  );
  const times = [...leapDays, ...days].map((day) => `${day}T00:00:00.000Z`);
  const wrong = times.filter((time) => accepts(record({ occurred_at: time })) !== (new Date(time).toJSON() === time));
  expect(wrong).toEqual([]);
});

it("accepts the records of the example trail", () => {
  const lines = readFileSync(join(ROOT, "examples/trails/intact.jsonl"), "utf8").trim().split("\n");
  expect(lines.map((line) => accepts(JSON.parse(line)))).toEqual(Array(6).fill(true));
});

it("indexes every entry, and accepts its examples", () => {
  const { extensions } = readJson("generated", "index.json");
  expect(extensions.map(({ type }) => `${type}.json`).sort()).toEqual(
    readdirSync(join(ROOT, "registry/extensions")).sort(),
  );
  for (const { type, status, entry } of extensions) {
    const { examples, "x-registration": registration } = readJson("generated", entry);
    expect(registration).toMatchObject({ type, status });
    for (const data of examples) expect(accepts(record({ outcome: "error", extensions: { [type]: data } }))).toBe(true);
  }
});

function withCaller(fields: object) {
  return { extensions: caller(fields) };
}

it("holds every binding, each dependency and the format uri", () => {
  const entry = readJson("..", "packages/conformance/test/fixtures/registry/test-linked.json");
  const validate = compile(wholeRecordSchema(readSchemas(ROOT).schema("record"), [{ type: "linked", entry }]));
  const outcomesWith = (data) => outcomesOf(validate, { linked: { verdict: "wait", ...data } });
  expect(outcomesWith({ revoked: true })).toBe("deferred denied error");
  expect(outcomesWith({ revoked: true, verdict: "stop" })).toBe("denied error");
  expect(outcomesWith({ revoked: true, verdict: "go" })).toBe("error");
  expect(outcomesWith({ revoked: true, signed: true, source: "https://[::1]/a" })).toBe("deferred denied error");
  expect(outcomesWith({ revoked: true, signed: true, source: "example.org/a" })).toBe("");
  expect(outcomesWith({ revoked: true, source: null })).toBe("");
});
