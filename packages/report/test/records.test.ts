import { quote } from "@audit-record/core/internal";
import { describe, expect, test } from "vitest";
import { displayText } from "../src/display.js";
import { recordText } from "../src/html/markup.js";
import { csvCell } from "../src/records/csv.js";
import { jsonlFormat } from "../src/records/jsonl.js";
import { parseBound, parsePeriod } from "../src/records/time.js";

describe("text that could hide", () => {
  const everywhere = (text) => [displayText(text), csvCell(text), recordText(text).source, quote(text)];

  test.each([
    ["admin\u034f", "admin\\u034f"],
    ["admin\ufe0f", "admin\\ufe0f"],
    ["admin\u3164", "admin\\u3164"],
    ["admin\u{e0168}", "admin\\udb40\\udd68"],
    ["admin1\ufe0f", "admin1\\ufe0f"],
    ["ад\u200dмин", "ад\\u200dмин"],
    ["❤\ufe0f\ufe0f", "❤\ufe0f\\ufe0f"],
    ["😀\u200d😀", "😀\\u200d😀"],
    ["🏴\u{e0068}\u{e0069}\u{e007f}", "🏴\\udb40\\udc68\\udb40\\udc69\\udb40\\udc7f"],
  ])("%j is escaped in tables, CSV, pages and messages", (text, shown) => {
    for (const output of everywhere(text)) expect(output).toContain(shown);
  });

  test.each([
    "❤\ufe0f",
    "1\ufe0f\u20e3",
    "👩🏽\u200d💻",
    "🏳\ufe0f\u200d🌈",
    "🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}",
  ])("the emoji %s stays whole", (emoji) => {
    for (const output of everywhere(`a${emoji}b`)) expect(output).toContain(`a${emoji}b`);
  });

  test.each(["می\u200cخواهم", "क्\u200dष"])("the word %s keeps the joiner that spells it", (word) => {
    expect(displayText(word)).toBe(word);
  });
});

describe("a time", () => {
  test.each(["2026-02-30", "2026-13-01", "2026-06-01T24:00Z", "2026-06-01T09:30", "yesterday", ""])(
    "%j is refused",
    (text) => expect(() => parseBound(text, "since")).toThrow(JSON.stringify(text)),
  );

  test("as a bound is one moment, and a finer one admits no record outside it", () => {
    expect(parseBound("2026-06-01T00:00:00.0005Z", "since")).toBe(Date.UTC(2026, 5, 1) + 1);
    expect(parseBound("2026-06-01T00:00:00.0005Z", "until")).toBe(Date.UTC(2026, 5, 1));
    expect(parseBound("2026-05-31 19:00-0500", "until")).toBe(Date.UTC(2026, 5, 1));
  });

  test.each([
    ["2026-06-01", 86_400_000],
    ["2026-06-01T02:00+02:00", 60_000],
    ["2026-06-01T00:00:00Z", 1000],
    ["2026-06-01T00:00:00.0Z", 100],
    ["2026-06-01T00:00:00.000Z", 1],
  ])("%s as a period lasts %i ms", (text, length) => {
    const since = Date.UTC(2026, 5, 1);
    expect(parsePeriod(text)).toEqual({ since, until: since + length - 1 });
  });
});

describe("JSON Lines", () => {
  test("gives a pipe the stored text, and a terminal the same JSON with nothing invisible", () => {
    const seen = { text: '{"a":\t"\u202e"}', findings: [] };
    expect(jsonlFormat(false).add(seen)).toBe(`${seen.text}\n`);
    expect(jsonlFormat(true).add(seen)).toBe('{"a": "\\u202e"}\n');
  });
});

describe("in CSV", () => {
  test.each([
    ["=A1", "'=A1"],
    ["+1", "'+1"],
    ["-1", "'-1"],
    ["@SUM(A1)", "'@SUM(A1)"],
    ["＝A1", "'＝A1"],
    ["\u00a0=A1", "'\u00a0=A1"],
    ["\t=A1", "\\u0009=A1"],
    ['"=A1', `"'""=A1"`],
    ["a;=A1", `"a;'=A1"`],
    ["a-b=c", "a-b=c"],
  ])("the value %j is the cell %j", (value, cell) => {
    expect(csvCell(value)).toBe(cell);
  });

  test("a cell stays within Excel's limit", () => {
    expect(csvCell("x".repeat(40_000))).toBe(`${"x".repeat(32_766)}…`);
  });
});
