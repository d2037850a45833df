import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeJson } from "../src/decode-json.js";
import { parseJson } from "../src/parse.js";

// Node.js 20 reads these rightly by itself. CI also runs on 24, which does not.
test("a repeated key cannot hide behind the start of its own spelling", () => {
  const earlier = parseJson(String.raw`{"outcome":"allowed","\\u006fu":1}`);
  expect(Object.keys(earlier.value)).toEqual(["outcome", "\\u006fu"]);
  const { finding } = parseJson(String.raw`{"outcome":"allowed","\u006futcome":"denied"}`);
  expect(finding).toMatchObject({ code: "duplicate-key", pointer: "/outcome" });
});

test("a quote in a key is not read as a backslash", () => {
  const values = decodeJson(String.raw`[{"h":1,"\\":2},{"h":1,"\"":2}]`);
  expect(values.map(Object.keys)).toEqual([
    ["h", "\\"],
    ["h", '"'],
  ]);
});

test("whatever JSON.stringify wrote comes back, in order", () => {
  const piece = fc.constantFrom("\\", '"', "\n", "\u0085", "%", "%5C", ":", "a", "1", "\ud800", "__proto__", "$&");
  const text = fc.array(piece, { maxLength: 2 }).map((pieces) => pieces.join(""));
  const { tree } = fc.letrec((tie) => ({
    tree: fc.oneof(
      { maxDepth: 3 },
      text,
      fc.array(tie("tree"), { maxLength: 3 }),
      fc.array(fc.tuple(text, tie("tree")), { maxLength: 4 }).map(Object.fromEntries),
    ),
  }));
  fc.assert(
    fc.property(tree, (value) => {
      const spelled = JSON.stringify(value, null, 1).replaceAll('": ', '" : ');
      expect(JSON.stringify(decodeJson(spelled))).toBe(JSON.stringify(value));
    }),
    { seed: 1, numRuns: 3000 },
  );
});

test("depth does not exhaust the stack", () => {
  const text = `${'{"\\\\":'.repeat(100_000)}1${"}".repeat(100_000)}`;
  expect(Object.keys(decodeJson(text))).toEqual(["\\"]);
});
