import fc from "fast-check";
import { expect, test } from "vitest";
import { parseJson, parseObject } from "../src/parse.js";

test.each([
  ['{"a":1,"a":1}', "/a"],
  ['{"a":1,"b":2,"\\u0061":3}', "/a"],
  ['{"x":[0,{"a/b":1,"a\\/b":2}]}', "/x/1/a~1b"],
  ['{"__proto__":1,"__proto__":2}', "/__proto__"],
  ['{"":1, "" :2}', "/"],
  ['{"a":{"b":1},"a":null}', "/a"],
  ['{"a\\\\":"\\\\","a\\\\":2}', "/a\\"],
])("%s repeats a key", (text, pointer) => {
  expect(parseJson(text).finding).toMatchObject({ code: "duplicate-key", pointer });
});

test.each(['{"a":{"a":1},"b":{"a":2}}', '{"a":"\\",\\"a\\":","b":"a"}', '[{"a":1},{"a":1}]', '{"é":1,"e\u0301":2}'])(
  "%s repeats none",
  (text) => expect(parseJson(text)).toEqual({ ok: true, value: JSON.parse(text) }),
);

test.each(["[]", "null", '"{}"', "", "{", "{}{}", "\ufeff{}"])("%j is no object", (text) => {
  expect(parseObject(text).finding.code).toBe("malformed");
});

test("a syntax error does not quote the text, which may be private", () => {
  for (const text of ['{"secret-word": tru}', "secret-word", '{"a":"secret-word" x}']) {
    expect(parseJson(text).finding.message).not.toContain("secret-word");
  }
});

// Trees whose objects are lists of members, so that they can repeat a key.
const key = fc.constantFrom('"a"', '"\\u0061"', '"b"', '":"', '"\\""', '"\\\\"', '"{"', '""');
const { tree } = fc.letrec((tie) => ({
  tree: fc.oneof(
    { maxDepth: 4 },
    fc.oneof(key, fc.constantFrom("null", "-1e3", "true")).map((text) => ({ text, repeats: false })),
    fc.array(tie("tree"), { maxLength: 3 }).map((items) => ({
      text: `[${items.map(({ text }) => text).join(" , ")}]`,
      repeats: items.some(({ repeats }) => repeats),
    })),
    fc.array(fc.tuple(key, tie("tree")), { maxLength: 3 }).map((members) => ({
      text: `{${members.map(([name, { text }]) => `${name}\n:${text}`).join(",")}}`,
      repeats:
        new Set(members.map(([name]) => JSON.parse(name))).size < members.length ||
        members.some(([, { repeats }]) => repeats),
    })),
  ),
}));

test("a key is reported exactly when one is repeated", () => {
  fc.assert(
    fc.property(tree, ({ text, repeats }) => {
      expect(parseJson(text).finding?.code).toBe(repeats ? "duplicate-key" : undefined);
    }),
    { seed: 1, numRuns: 3000 },
  );
});

test("damaged text is malformed exactly when JSON.parse refuses it", () => {
  const patch = fc.constantFrom("", '"', "\\", ",", ":", "{", "}", "[", "]", "\0", " ", "\ufeff");
  fc.assert(
    fc.property(tree, fc.nat(), fc.nat(2), patch, ({ text }, at, cut, put) => {
      const damaged = text.slice(0, at % text.length) + put + text.slice((at % text.length) + cut);
      let valid = true;
      try {
        JSON.parse(damaged);
      } catch {
        valid = false;
      }
      expect(parseJson(damaged).finding?.code === "malformed").toBe(!valid);
    }),
    { seed: 2, numRuns: 3000 },
  );
});
