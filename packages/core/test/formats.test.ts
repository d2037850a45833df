import { describe, expect, test } from "vitest";
import { compileFieldRule } from "../src/field-rule.js";
import { FORMATS } from "../src/formats.js";
import { decodeStringSet, decodeWordSet, encodeStringSet, encodeWordSet } from "../src/index.js";

const invalidSet = expect.objectContaining({ code: "invalid-set" });

describe("a timestamp", () => {
  test("is a date that the calendar has", () => {
    const pad = (number) => String(number).padStart(2, "0");
    for (const year of [1900, 2000, 2024, 2026]) {
      for (let month = 0; month <= 13; month++) {
        for (let day = 0; day <= 32; day++) {
          const text = `${year}-${pad(month)}-${pad(day)}T23:59:59.999Z`;
          const real = new Date(Date.UTC(year, month - 1, day, 23, 59, 59, 999)).toISOString() === text;
          expect(FORMATS.timestamp.test(text), text).toBe(real);
        }
      }
    }
  });

  test.each([
    "12:00:00Z",
    "12:00:00.0000Z",
    "12:00:00.000z",
    "12:00:00.000+00:00",
    "24:00:00.000Z",
    "23:59:60.000Z",
    "12:00:00.000Z\n",
  ])("cannot end in %j", (time) => expect(FORMATS.timestamp.test(`2026-06-06T${time}`)).toBe(false));
});

describe("a string-set", () => {
  test("is normalised, distinct and in code-point order", () => {
    const encoded = encodeStringSet(["😀", " b ", "\uff5e", "b", "e\u0301", "\u00e9", 'a"\\']);
    expect(encoded).toBe('["a\\"\\\\","b","\u00e9","\uff5e","😀"]');
    expect(decodeStringSet(encoded)).toEqual(['a"\\', "b", "\u00e9", "\uff5e", "😀"]);
  });

  test("is null when empty", () => expect(encodeStringSet([])).toBeNull());

  test("is capped as a whole", () => {
    expect(encodeStringSet(["a".repeat(8188)])).toHaveLength(8192);
    expect(() => encodeStringSet(["a".repeat(8189)])).toThrow(invalidSet);
  });

  test.each([[[" "]], [["a\n"]], [["\ud800"]], [[1]], ["abc"]])("cannot be made of %j", (members) => {
    expect(() => encodeStringSet(members)).toThrow(invalidSet);
  });

  test.each([
    "[]",
    "a",
    '["b","a"]',
    '["a","a"]',
    '["a", "b"]',
    '[""]',
    '["a "]',
    '["\\u0061"]',
    '["a",1]',
    '["😀","\uff5e"]',
  ])("is never spelled %s", (text) => expect(decodeStringSet(text)).toBeUndefined());
});

describe("a word-set", () => {
  test("is normalised, distinct and in code-point order", () => {
    expect(encodeWordSet(["b", " B", "a", "b"])).toBe("B a b");
    expect(decodeWordSet("B a b")).toEqual(["B", "a", "b"]);
  });

  test("is the empty string when empty", () => {
    expect(encodeWordSet([])).toBe("");
    expect(decodeWordSet("")).toEqual([]);
  });

  test.each(["a b", "a\u00a0b", ""])("cannot hold %j", (word) =>
    expect(() => encodeWordSet([word])).toThrow(invalidSet),
  );

  test.each(["b a", "a a", "a  b", " a", "a\u3000b"])("is never spelled %j", (text) => {
    expect(decodeWordSet(text)).toBeUndefined();
  });
});

test("a field's length is counted in code points", () => {
  const check = compileFieldRule({ type: "string", minLength: 2, maxLength: 3 });
  const valid = ["a", "😀", "ab", "😀😀", "😀😀😀", "abc", "abcd", "😀😀😀a"].filter((text) => !check(text));
  expect(valid).toEqual(["ab", "😀😀", "😀😀😀", "abc"]);
});

test("a value too long for the pattern engine is refused, not thrown on", () => {
  const check = compileFieldRule({ type: "string", pattern: "^([a-z]|( ))*$" });
  expect(check("a  ")).toBeUndefined();
  expect(check("a".padEnd(12_000_000))).toMatch(/^short enough/);
});
