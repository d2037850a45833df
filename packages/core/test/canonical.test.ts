import { createHash } from "node:crypto";
import { describe, expect, test } from "vitest";
import { canonicalize } from "../src/index.js";

// The contract's known-answer record, with its keys out of order.
const known = {
  tool_name: "export",
  principal_id: "aaaaaaaa-aaaa-aaaa-aaaa-aaaaaaaaaaaa",
  previous_hash: null,
  outcome: "deferred",
  occurred_at: "2026-06-06T12:00:00.000Z",
  event_type: "tool_call",
  event_id: "99999999-9999-9999-9999-999999999999",
  extensions: {
    "runtime-security": {
      severity: "high",
      quarantine_decision: "quarantine",
      policy_id: "example.org/runtime-drift@3",
      evidence_hash: "sha256:b2c547e2c8f17eafc72ef5c2d4d7b6b4d0f7437ab52bae573a9af14ff5e2d9be",
      drift_status: "confirmed",
    },
    "caller-governance": {
      session_id: "55555555-5555-5555-5555-555555555555",
      purpose_declared: "reconcile June invoices",
      invoked_by_principal_id: null,
      flagged: false,
    },
  },
};

const sha256 = (record) =>
  createHash("sha256")
    .update(canonicalize(JSON.stringify(record)).canonical)
    .digest("hex");
const withExtensions = (json) => canonicalize(JSON.stringify({ ...known, extensions: "@" }).replace('"@"', () => json));
const extensionsOf = ({ canonical }) => /"extensions":(.*),"occurred_at"/s.exec(canonical)[1];
const withText = (text) => withExtensions(JSON.stringify({ x: text }));

test("gives both known answers", () => {
  expect(sha256(known)).toBe("f733fed9cc757165f810b778e4baba1f51a45504988e937707aaab4361b2f064");
  expect(sha256({ ...known, extensions: { "caller-governance": known.extensions["caller-governance"] } })).toBe(
    "d494769c1ae442ea88dd190068747abf63c0568a3b856f85791b1a50a99d48b4",
  );
});

test("leaves out event_hash, anchor_witness and unknown fields, whatever they hold", () => {
  expect(sha256({ ...known, event_hash: "x", anchor_witness: "y", seq: [1.5] })).toBe(sha256(known));
});

test.each(Object.keys(known))("needs %s", (field) => {
  expect(canonicalize(JSON.stringify({ ...known, [field]: undefined })).finding).toMatchObject({
    code: "incomplete-record",
    pointer: `/${field}`,
  });
});

describe("a string", () => {
  test.each([
    ["loses outer spaces only", "  a  b ", "a  b"],
    ["keeps other outer blanks", "\u00a0a\u3000\ufeff", "\u00a0a\u3000\ufeff"],
    ["is composed", "e\u0301", "\u00e9"],
    ["keeps compatibility characters", "\ufb01", "\ufb01"],
    ["escapes the quote and the backslash alone", '"\\/<&\u2028😀', '\\"\\\\/<&\u2028😀'],
    ["may be 8192 units long once normalised", ` ${"e\u0301".repeat(8192)} `, "\u00e9".repeat(8192)],
    ["may be 4096 astral characters", "😀".repeat(4096), "😀".repeat(4096)],
  ])("%s", (_, text, written) => {
    expect(extensionsOf(withText(text))).toBe(`{"x":"${written}"}`);
  });

  test.each([
    ...["\0", "\t", "\n", "\u001f", "\u007f", "\u0085", "\u009f", "\ud83d", "\ude00\ud83d"].map((bad) => `a${bad}`),
    "a".repeat(8193),
    `a${"😀".repeat(4096)}`,
    // NFC makes each of these two characters.
    "\u0958".repeat(4097),
    `a${"\u0301\u0316".repeat(500_000)}`,
    `a${" ".repeat(1_000_000)}a`,
  ])("has no form in case %#", (text) => {
    expect(withText(text).finding).toMatchObject({ code: "no-canonical-form", pointer: "/extensions/x" });
  });
});

test("sorts keys by code point at every level, and keeps them as they are", () => {
  const json = '{"😀":null,"\uff5e":null,"b":{"2":true,"10":false,"__proto__":"p"}," a":null,"B":null}';
  expect(extensionsOf(withExtensions(json))).toBe(
    '{" a":null,"B":null,"b":{"10":false,"2":true,"__proto__":"p"},"\uff5e":null,"😀":null}',
  );
});

test.each(['{"x":1}', '{"x":[]}', '{"x":{"y":-0}}', '{"\\n":null}', '{"\\ud800":null}'])("%s has no form", (json) => {
  expect(withExtensions(json).finding.code).toBe("no-canonical-form");
});

test("nesting ends at 64", () => {
  const nested = (depth) => `${'{"a":'.repeat(depth)}null${"}".repeat(depth)}`;
  expect(extensionsOf(withExtensions(nested(64)))).toBe(nested(64));
  for (const depth of [65, 200_000]) expect(withExtensions(nested(depth)).finding.code).toBe("no-canonical-form");
});
