import { fileURLToPath } from "node:url";
import fc from "fast-check";
import ts from "typescript";
import { expect, test } from "vitest";
import { hashRecord, sealRecord } from "../src/index.js";
import { honestChain } from "./support/arbitrary.js";
import { canonicalOf, chainOf, extensions } from "./support/trail.js";

const [plain] = chainOf(1);
const caller = (data) => ({ extensions: { "caller-governance": { purpose_declared: "p", ...data } } });

test("sealing and hashing agree with an independent computation", () => {
  fc.assert(
    fc.property(honestChain(), (records) => {
      for (const { event_hash, ...unsealed } of records) {
        expect(sealRecord(unsealed, { extensions })).toEqual({ ...unsealed, event_hash });
        expect(hashRecord(JSON.stringify(unsealed))).toEqual({
          ok: true,
          hash: event_hash,
          canonical: canonicalOf(unsealed),
        });
      }
    }),
    { seed: 5, numRuns: 50 },
  );
});

test("sealing stores normalised text and encoded sets", () => {
  const given = { ...plain, tool_name: " e\u0301", ...caller({ sources_touched: ["b", "a"], flagged: undefined }) };
  const [expected] = chainOf([{ tool_name: "\u00e9", ...caller({ sources_touched: '["a","b"]' }) }]);
  expect(sealRecord(given, { extensions })).toStrictEqual(expected);
});

test("a field of an extension may share a core field's spelling", () => {
  const [record] = chainOf([caller({ previous_hash: null, principal_id: "x" })], { previous: "a".repeat(64) });
  expect(sealRecord(record, { extensions })).toEqual(record);
});

test("another algorithm may be used", () => {
  expect(sealRecord(plain, { extensions, algorithm: "sha3-384" })).toEqual(chainOf(1, { algorithm: "sha3-384" })[0]);
});

test.each([
  ...["a\nb", "\0", "\ud83d", `${"a".repeat(8191)}😀`].map((text) => [
    "no-canonical-form",
    caller({ purpose_declared: text }),
  ]),
  ["invalid-extension", caller({ sources_touched: [""] })],
  ["unregistered-extension", { extensions: { other: {} } }],
  ["incomplete-record", { tool_name: undefined }],
  ["invalid-core", { occurred_at: "2026-06-01T00:00:00Z" }],
  ["invalid-core", { previous_hash: undefined }],
  ["invalid-core", { previous_hash: "a".repeat(96) }],
])("sealing refuses case %#, as %s", (code, change) => {
  expect(() => sealRecord({ ...plain, ...change }, { extensions })).toThrow(
    expect.objectContaining({ code: "invalid-record", findings: [expect.objectContaining({ code })] }),
  );
});

test("a wrong field does not compile", () => {
  const file = fileURLToPath(new URL("./support/wrong-fields.ts", import.meta.url));
  const program = ts.createProgram([file], {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    types: [],
    module: ts.ModuleKind.NodeNext,
  });
  expect(
    ts.getPreEmitDiagnostics(program).map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, " ")),
  ).toEqual([]);
});
