import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { CLIENT_SHAPE, MAX_VALUE_LENGTH, pickFields, SERVER_SHAPE } from "../src/wire/fields.js";
import { MessageScanner } from "../src/wire/scanner.js";

function scan(input, { sizes = [Number.POSITIVE_INFINITY], shape = CLIENT_SHAPE } = {}) {
  const bytes = Buffer.from(input);
  const messages = [];
  const unreadable = [];
  const scanner = new MessageScanner(shape, {
    onMessage: (fields) => messages.push(fields),
    onUnreadable: (line) => unreadable.push(line),
  });
  for (let at = 0, turn = 0; at < bytes.length; turn++) {
    const chunk = Buffer.from(bytes.subarray(at, at + sizes[turn % sizes.length]));
    at += chunk.length;
    scanner.write(chunk);
    chunk.fill(0);
  }
  scanner.end();
  return { messages, unreadable, names: messages.flatMap((fields) => (fields.method && fields.name) ?? []) };
}

const call = (name) => JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name } });
const pretty = (name) => JSON.stringify(JSON.parse(call(name)), null, 2);

describe.each([
  ["whole", [Number.POSITIVE_INFINITY]],
  ["a byte at a time", [1]],
])("input that arrives %s", (_, sizes) => {
  test.each([
    ["a line", `${call("a")}\n`, ["a"]],
    ["no last newline", `${call("a")}\n${call("b")}`, ["a", "b"]],
    ["CRLF and blank lines", `\r\n${call("a")}\r\n\r\n \t\n${call("b")}\r\n`, ["a", "b"]],
    ["bare CR", `${call("a")}\r${call("b")}\r`, ["a", "b"]],
    ["CR as white space", `{"method":\r"tools/call",\r"params":{"name":"a"}}\n`, ["a"]],
    ["a byte order mark on any line", `\ufeff${call("a")}\n\ufeff${call("b")}\n`, ["a", "b"]],
    ["a batch", `[${call("a")},{"method":"ping"},7,"x",null,${call("b")}]\n`, ["a", "b"]],
    ["a batch in a batch", `[[${call("a")}]]\n`, ["a"]],
    ["several on a line", `${call("a")}${call("b")} ${call("c")}\n`, ["a", "b", "c"]],
    ["one over several lines", `${pretty("a")}\n${pretty("b")}\n`, ["a", "b"]],
    ["a batch with one on each line", `[\n${call("a")},\n${call("b")}\n]\n`, ["a", "b"]],
    [
      "escapes",
      String.raw`{"\u006dethod":"tools\/c\u0061ll","p\u0061rams":{"n\u0061me":"\ud83d\ude00\n\\"}}`,
      ["😀\n\\"],
    ],
    ["keys in another case", `{"METHOD":"tools/call","paramſ":{"Name":"a"}}\n`, ["a"]],
    [
      "a repeated key",
      `{"method":"tools/call","params":{"name":"a","name":"b"},"params":{"name":"c"}}`,
      ["a", "b", "c"],
    ],
    [
      "NaN and a trailing comma",
      `{"method":"tools/call","params":{"arguments":{"x":NaN,"y":-Infinity},"name":"a",}}`,
      ["a"],
    ],
    ["a raw tab in a string", `{"method":"tools/call","params":{"name":"a\tb"}}`, ["a\tb"]],
    [
      "look-alikes in the arguments",
      `{"params":{"arguments":{"name":"x","m":${call("y")}},"name":"a"},"method":"m"}`,
      ["a"],
    ],
  ])("finds the calls in %s", (_, input, names) => {
    expect(scan(input, { sizes })).toMatchObject({ names, unreadable: [] });
  });

  test.each([
    ["prose", "hello\n"],
    ["a bare value", "42\n"],
    ["a line cut in a string", `{"method":"tools/ca\n`],
    ["a line cut after a colon", `{"method":"tools/call","params":\n`],
    ["a line cut in the arguments", `{"params":{"arguments":[[{"a":1\n`],
    ["a line cut after a backslash", `{"method":"\\\n`],
    ["an open batch", "[\n"],
    ["single quotes", "{'method':'tools/call'}\n"],
    ["a comment", `/* */ ${call("x")}\n`],
    ["the wrong bracket", `{"id":1]\n`],
  ])("names %s, and finds the calls after it", (_, line) => {
    const input = `${call("a")}\n${line}${call("b")}\n${call("c")}\n${pretty("d")}\n`;
    expect(scan(input, { sizes })).toMatchObject({ names: ["a", "b", "c", "d"], unreadable: [2] });
  });

  test("finds a call that holds a CR while an earlier line is still open", () => {
    const input = `{"x":\n{"method":\r"tools/call","params":{"name":"a"}}\n`;
    expect(scan(input, { sizes })).toMatchObject({ names: ["a"], unreadable: [1] });
  });

  test("reads invalid UTF-8 as U+FFFD", () => {
    const input = Buffer.from(call("a\xffb"), "latin1");
    expect(scan(input, { sizes }).names).toEqual(["a\ufffdb"]);
  });

  test("names input in UTF-16", () => {
    expect(scan(Buffer.from(call("a"), "utf16le"), { sizes }).unreadable).toEqual([1]);
  });
});

test("finds the method after 64 MiB of arguments, or after a million brackets", () => {
  for (const value of [JSON.stringify("é\\".repeat(16 << 20)), "[".repeat(1e6) + "]".repeat(1e6)]) {
    const input = `{"params":{"arguments":${value},"name":"a"},"method":"tools/call"}\n`;
    expect(scan(input, { sizes: [65_535] })).toMatchObject({ names: ["a"], unreadable: [] });
  }
});

test("keeps only the beginning of a long value, and marks the cut", () => {
  for (const sizes of [[1000], [1e7]]) {
    expect(scan(call("n".repeat(1e6)), { sizes }).names).toEqual([`${"n".repeat(MAX_VALUE_LENGTH)}…`]);
  }
});

test("keeps the first and last of a key repeated without end", () => {
  const names = Array.from({ length: 1000 }, (_, index) => `"name":"n${index}"`);
  const [fields] = scan(`{"params":{${names}}}`).messages;
  expect(fields).toEqual({ name: ["n0", "n1", "n2", "n999"], overflowed: true });
});

const text = fc.oneof(
  fc.string({ unit: "binary" }),
  fc.string({ unit: fc.constantFrom("\\", '"', "é", "x".repeat(70)), maxLength: 40 }),
);
const anything = fc.oneof(text, fc.jsonValue({ maxDepth: 2 }));
const some = (members) => fc.record(members, { requiredKeys: [] });
const message = some({
  id: anything,
  params: fc.oneof(anything, some({ arguments: anything, name: anything, uri: anything, requestId: anything })),
  result: fc.oneof(anything, some({ content: anything, isError: anything, resultType: anything, task: anything })),
  error: anything,
  method: anything,
});
const sizes = fc.array(fc.integer({ min: 1, max: 200 }), { minLength: 1 });

test("agrees with JSON.parse on any message, however it is split", () => {
  const shapes = fc.constantFrom(CLIENT_SHAPE, SERVER_SHAPE);
  fc.assert(
    fc.property(fc.array(message), sizes, shapes, (messages, sizes, shape) => {
      const lines = messages.map((each) => JSON.stringify(each));
      const found = scan(lines.join("\n"), { sizes, shape });
      expect(found.messages).toEqual(lines.map((line) => pickFields(JSON.parse(line), shape)));
      expect(found.unreadable).toEqual([]);
    }),
    { seed: 3004, numRuns: 500 },
  );
});

test("no line hides a later call from a server that reads lines", () => {
  const noise = fc.string({ unit: fc.constantFrom(...'{}[]":,\\ 1\r\n', '"params":', '{"a":', '"x"') });
  fc.assert(
    fc.property(fc.array(noise), sizes, fc.constantFrom("\n", "\r", "\r\n"), (noises, sizes, end) => {
      const input = noises.map((before, index) => `${before}${end}${call(`n${index}`)}${end}`).join("");
      expect(scan(input, { sizes }).names).toEqual(noises.map((_, index) => `n${index}`));
    }),
    { seed: 3004, numRuns: 2000 },
  );
});
