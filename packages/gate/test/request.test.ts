import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readRequest, tooLarge } from "../src/internal.js";

const call = (params = '{"name":"read"}', id = "1") =>
  `{"jsonrpc":"2.0","id":${id},"method":"tools/call","params":${params}}`;
const read = (text, options = {}) => readRequest(Buffer.from(text), { maxBytes: 1 << 24, framing: "line", ...options });

describe("ordinary messages", () => {
  test.each([
    [`${call()}\r\n`, { kind: "request", id: 1, tool: "read" }],
    [call('{"n\\u0061me":"caf\u00e9 au lait","arguments":null}', '"a"'), { id: "a", tool: "caf\u00e9 au lait" }],
    ['{"jsonrpc":"2.0","method":"tools\\/call","params":{"name":"x"}}', { kind: "notification", tool: "x" }],
    ['{"jsonrpc":"2.0","id":0,"method":"ping","params":null}', { kind: "request", id: 0, tool: undefined }],
    ['{"jsonrpc":"2.0","id":1,"result":{"Name":1}}', { kind: "response", id: 1 }],
    ['{"jsonrpc":"2.0","id":null,"error":{"code":1}}', { kind: "response", id: undefined }],
    [
      call(
        '{"name":"a","_meta":{},"arguments":{"Name":1,"name":2,"id":1.5,"__proto__":0,"t":"\\u0000\u2028\\\\ud800\\ud83d\\uDE00\\"a\\":"}}',
      ),
      { tool: "a" },
    ],
  ])("%j passes", (text, message) => {
    expect(read(text)).toMatchObject({ ok: true, batch: false, messages: [{ ...message, bytes: Buffer.from(text) }] });
  });

  test("a blank line holds no message, and a body may span lines", () => {
    expect(read(" \r\n")).toEqual({ ok: true, batch: false, messages: [] });
    expect(read(call('{\r\n"name":"a"}'), { framing: "body" }).ok).toBe(true);
  });

  test("each member of a batch keeps its own bytes", () => {
    const members = [call('{"name":"\u00e9}\\"]", "arguments":{"n":12345678901234567890}}'), call(undefined, '"1"')];
    const { batch, messages } = read(`[ ${members.join(" , ")} ]\n`);
    expect([batch, messages.map(({ bytes }) => bytes.toString())]).toEqual([true, members]);
  });

  test("any JSON is welcome as arguments", () => {
    const passes = fc.property(fc.dictionary(fc.string(), fc.jsonValue({ stringUnit: "binary" })), (args) => {
      expect(read(call(JSON.stringify({ name: "a", arguments: args }))).ok).toBe(true);
    });
    fc.assert(passes, { seed: 17, numRuns: 300 });
  });
});

describe("ambiguous messages", () => {
  test.each([
    [call('{"name":"a","arguments":{"p":1,"\\u0070":2}}'), /repeats/],
    [call('{"name":"a","argument\u017f":{}}'), /another key/],
    [call('{"name":"a","name\\u0000":"b"}'), /another key/],
    [call('{"name":"a","__proto__":{}}'), /another key/],
    [call().replace("tools/call", "tools.call"), /another method/],
    [call().replace('"tools/call"', '["tools/call"]'), /not a string/],
    [call().replace('"2.0"', "2"), /jsonrpc/],
    [call('{"name":"a"},"result":{}'), /both/],
    [call('["a"]'), /not an object/],
    [call('{"name":["a"]}'), /not a string/],
    [call('{"name":"a","arguments":"{}"}'), /arguments/],
    ...["a ", "a\\u0000b", "e\u0301"].map((name) => [call(`{"name":"${name}"}`), /padded/]),
    [call('{"name":"a","arguments":{"t":"\\\\\\udc00"}}'), /surrogate/],
    ...["null", "1.0", "1e0", "1.5", "-0", "true", "[1]", "9007199254740993"].map((id) => [call(undefined, id), /id/]),
    [call() + call(), /one JSON value/],
    [`${call()}\0`, /one JSON value/],
    [`{"jsonrpc":"2.0","method":"ping","x":\r${call()}\r}`, /CR/],
    [`\ufeff${call()}`, /byte order mark/],
    [Buffer.from(call('{"name":"\u00c1\u00a1"}'), "latin1"), /UTF-8/],
    ["[]", /batch/],
    [`[[${call()}]]`, /not a JSON object/],
    [`[${call()},${call()}]`, /same id/],
    ["[".repeat(1_000_001), /1,000,000 values/],
  ])("case %# is refused", (text, detail) => {
    expect(read(text)).toMatchObject({ ok: false, reason: "ambiguous_request", detail: expect.stringMatching(detail) });
  });

  test("a refusal says whom to answer and what to record", () => {
    const hidden = '{"id":"b","method":"ping","METHOD":"tools/call","params":{"NAME":"rm","arguments":{"name":"x"}}}';
    expect(read(`[${call()},${hidden}]`)).toMatchObject({
      batch: true,
      suspects: [
        { id: 1, method: "tools/call", tool: "read" },
        { id: "b", method: "tools/call", tool: "rm" },
      ],
    });
    const start = Buffer.from(call('{"name":"read","arguments":{"text":"cut here"}}').slice(0, -9));
    expect(tooLarge(90, start).suspects).toEqual([{ id: 1, method: "tools/call", tool: "read" }]);
  });

  test("no text makes the reader throw", () => {
    const pieces = [...'{}[]:,"\\\t', '"id":', '"method":', '"\\x"', '"\\u12"', '"a"', "01", "1e999", "-"];
    const survives = fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 20 }), (tokens) => {
      expect(read(`{${tokens.join("")}`).ok).toBe(false);
    });
    fc.assert(survives, { seed: 17, numRuns: 1000 });
  });

  test("the size limit is exact", () => {
    expect([0, -1].map((more) => read(call(), { maxBytes: call().length + more }).ok)).toEqual([true, false]);
  });

  test.each([
    [{ "mcp-method": ["tools/call"], "mcp-name": ["=?base64?cmVhZA==?="], "mcp-session-id": ["1"] }, true],
    [{ "content-type": ["application/json; charset=UTF-8"], "mcp-param-region": ["eu"], "mcp-param-n": ["7.0"] }, true],
    [{ "mcp-method": ["ping"] }, false],
    [{ mcp_name: ["delete"] }, false],
    [{ "mcp-name": ["read", "read"] }, false],
    [{ "mcp-name": ["=?base64?cmVhZA?="] }, false],
    [{ "mcp-param-region": ["us"] }, false],
    [{ "mcp-param-other": ["asia"] }, false],
    [{ "content-type": ["application/json; charset=utf-7"] }, false],
    [{ "content-type": ["application/x-www-form-urlencoded"] }, false],
    [{ "content-encoding": ["gzip"] }, false],
  ])("the headers %j pass: %s", (headers, ok) => {
    const body = call('{"name":"read","arguments":{"region":"eu","note":"us","page":{"size":7}}}');
    expect(read(body, { framing: "body", headers }).ok).toBe(ok);
  });
});

// Requests are generated as lists of members, so the lax readers below share no parser with the gate.
describe("respelled requests", () => {
  const sometimes = (usual, ...odd) =>
    fc.oneof({ weight: 6, arbitrary: fc.constant(usual) }, { weight: 1, arbitrary: fc.constantFrom(...odd) });
  const spelling = (word) =>
    sometimes(word, word.toUpperCase(), word.replace("s", "\u017f"), `${word}\0x`, ` ${word}`, `${word}_`, "other");
  const member = (key, value) => fc.tuple(spelling(key), value);
  const object = (usual, extra) =>
    fc
      .tuple(fc.tuple(...usual), fc.oneof(fc.constant([]), fc.array(fc.oneof(...extra), { maxLength: 1 })))
      .chain(([a, b]) => fc.shuffledSubarray([...a, ...b], { minLength: a.length + b.length }));
  const name = member("name", fc.constantFrom("read", "delete").chain(spelling));
  const method = member("method", fc.constantFrom("tools/call", "tools/call", "ping").chain(spelling));
  const params = member("params", object([name], [name]));
  const id = member("id", fc.integer({ min: 1, max: 9 }));
  const request = object([fc.constant(["jsonrpc", "2.0"]), id, method, params], [id, method, params]);

  function write(value, escapes) {
    if (Array.isArray(value)) return `{${value.map((pair) => pair.map((each) => write(each, escapes)).join(":"))}}`;
    if (typeof value !== "string" || !escapes.next().value) return JSON.stringify(value);
    return `"${[...value].map((letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`).join("")}"`;
  }

  const exact = (text) => text;
  const likeC = (text) => text.split("\0")[0];
  const likeGo = (text) => text.replaceAll("\u017f", "s").toLowerCase();
  const likeGoV2 = (text) => likeGo(text).replace(/[_-]/g, "");
  const LAX_READERS = [exact, likeC, likeGo, likeGoV2, (text) => text.trim()].flatMap((fold) =>
    ["find", "findLast"].map((pick) => (members) => {
      const get = (from, key) => from?.[pick](([spelled]) => fold(spelled) === key)?.[1];
      const isCall = fold(get(members, "method") ?? "") === "tools/call";
      const tool = isCall ? get(get(members, "params"), "name") : undefined;
      return { id: get(members, "id"), tool: tool && likeC(tool).trim() };
    }),
  );

  test("whatever the gate accepts, every lax reader reads as the gate did", () => {
    const seen = { calls: 0, disputed: 0 };
    const agrees = fc.property(request, fc.infiniteStream(sometimes(false, true)), (members, escapes) => {
      const readings = LAX_READERS.map((reader) => reader(members));
      if (new Set(readings.map((each) => JSON.stringify(each))).size > 1) seen.disputed++;
      const reading = read(write(members, escapes));
      if (!reading.ok) return;
      const [{ id, tool }] = reading.messages;
      if (tool !== undefined) seen.calls++;
      expect(readings).toEqual(readings.map(() => ({ id, tool })));
    });
    fc.assert(agrees, { seed: 17, numRuns: 3000 });
    expect(Math.min(seen.calls, seen.disputed)).toBeGreaterThan(300);
  });
});
