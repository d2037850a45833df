import fc from "fast-check";
import { expect, test } from "vitest";
import { foldKey, redact } from "../src/redact.js";

const without = (text, ...keys) => Buffer.from(redact(Buffer.from(text), new Set(keys.map(foldKey)))).toString();

test.each([
  ['{"token":1}', "{}"],
  ['{"a":1, "TOKEN":{"x":["}",{"y":"\\""}]}, "b":2}', '{"a":1, "b":2}'],
  ['{"a":12345678901234567890.10,"token":1,"Token":2}', '{"a":12345678901234567890.10}'],
  ['[{"\\u0074o\\u004Ben" : "s"},{"b":"\\u00e9 é"}]', '[{},{"b":"\\u00e9 é"}]'],
  ['{"to\u212aen":1,"token\\u0000x":2,token:3}', "{}"],
  ['{"a":"token","b":"\\"token\\":1","tokens":[ "token" ]}', '{"a":"token","b":"\\"token\\":1","tokens":[ "token" ]}'],
  ['{"a":1,"token":{"cut":"sec', '{"a":1'],
])("%s becomes %s", (text, expected) => {
  expect(without(text, "tOken")).toBe(expected);
});

test("letter case is ignored beyond ASCII", () => {
  expect(without('{"STRASSE":1,"STRAẞE":2,"ПАРОЛЬ":3}', "straße", "пароль")).toBe("{}");
});

test("the result is what a parser gives, and no cut lets a secret through", () => {
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      fc.string(),
      fc.integer(),
      fc.array(tie("value"), { maxLength: 3 }),
      tie("object"),
    ),
    object: fc.dictionary(fc.constantFrom("key", "KEY", "a", 'b"', ","), tie("value")),
  }));
  const isSecret = (key) => key.toLowerCase() === "key";
  fc.assert(
    fc.property(value, fc.constantFrom(0, 1), fc.nat(), (given, indent, cut) => {
      const text = JSON.stringify(given, (key, each) => (isSecret(key) ? ["§", JSON.stringify(each)] : each), indent);
      const expected = JSON.parse(text, (key, each) => (isSecret(key) ? undefined : each));
      expect(JSON.parse(without(text, "key"))).toEqual(expected);
      expect(without(text.slice(0, cut % text.length), "key")).not.toContain("§");
    }),
    { seed: 16, numRuns: 300 },
  );
});
