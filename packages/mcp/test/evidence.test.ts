import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { keepEvidence, readEvidence } from "@audit-record/evidence";
import { callerGovernance } from "@audit-record/ext-caller-governance";
import { createRecorder, directoryStore } from "@audit-record/recorder";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { auditTransport } from "../src/index.js";
import { shapesFor } from "../src/session/evidence.js";
import { Session } from "../src/session/session.js";
import { MessageScanner } from "../src/wire/scanner.js";
import { JSON_TYPE, STREAM_TYPE, startPair } from "./http/support.js";
import { newTrail } from "./support/trail.js";

const PROVISIONAL = { warnings: { "provisional-extension": 1 } };
const ARGUMENTS = '{\r\n "n": 12345678901234567890, "s": "\\u00e9é"\n}';
const request = (text) => `{"id":1,"method":"tools/call","params":{"arguments": ${text} ,"name":"write"}}`;

function newEvidence(options = {}) {
  const directory = mkdtempSync(join(tmpdir(), "mcp-evidence-"));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  const payloads = (rows) =>
    rows.map((row) => readEvidence(directory).payloadOf(row)).flatMap(({ bytes }) => (bytes ? String(bytes) : []));
  return { directory, evidence: keepEvidence({ directory, capture: "both", ...options }), payloads };
}

function scan(side, text, chunkLength, maxPayloadBytes = 10_000) {
  const found = [];
  const onMessage = ({ payload }) => found.push(payload && Buffer.from(payload.bytes()).toString());
  const scanner = new MessageScanner(shapesFor({ capture: "both", maxPayloadBytes })[side], { onMessage });
  const bytes = Buffer.from(`${text}\n`);
  for (let at = 0; at < bytes.length; at += chunkLength) scanner.write(bytes.subarray(at, at + chunkLength));
  return found[0];
}

test("a payload's bytes are exact, however the stream is cut into chunks", () => {
  const value = fc.jsonValue({ maxDepth: 3 }).filter((each) => each !== null);
  fc.assert(
    fc.property(value, fc.integer({ min: 1, max: 40 }), (given, chunkLength) => {
      const text = JSON.stringify(given, null, "\t").replace(/\n\s*/g, " ");
      expect(scan("client", request(text), chunkLength)).toBe(text);
      expect(scan("server", `{"error":null,"result":${text}\n,"id":1}`, chunkLength)).toBe(text);
    }),
    { seed: 16, numRuns: 200 },
  );
  expect(scan("client", request(ARGUMENTS), 3)).toBe(ARGUMENTS);
});

test("a repeated key keeps every value, and a long payload one byte past the limit", () => {
  expect(scan("client", request('{"a":1},"ARGUMENTS":{"a":2}'), 5)).toBe('{"a":1}\n{"a":2}');
  expect(scan("client", request('"0123456789"'), 2, 4)).toBe('"0123');
  expect(scan("server", '{"id":1,"error":{"code":1,"message":"no"}}', 7)).toBe('{"code":1,"message":"no"}');
});

test("the reverse proxy keeps arguments, and results from bodies and event streams", async () => {
  const { evidence, payloads } = newEvidence();
  const { exchange, close, trail } = await startPair({ evidence });
  const answer = '{"jsonrpc":"2.0","id":1,"result":{"n": 1.0}}';
  await exchange(request(ARGUMENTS), {}, 200, JSON_TYPE, answer);
  await exchange(request("{}"), {}, 200, STREAM_TYPE, `data: ${answer}\n\n`);
  await close();
  expect(payloads(await trail.finish(PROVISIONAL))).toEqual([ARGUMENTS, '{"n": 1.0}', "{}", '{"n": 1.0}']);
});

test("the wrapper keeps payloads, and records a call whose arguments are not JSON", async () => {
  const { evidence, payloads } = newEvidence({ redact: ["pin"] });
  const { recorder, finish } = newTrail();
  const transport = { start: async () => {}, send: async () => {}, close: async () => {} };
  auditTransport(transport, { recorder, server: "crm", evidence });
  await transport.send({ id: 1, method: "tools/call", params: { name: "a", arguments: { pin: 1, to: "x" } } });
  transport.onmessage = () => {};
  transport.onmessage({ jsonrpc: "2.0", id: 1, result: { done: true } });
  await transport.send({ id: 2, method: "tools/call", params: { name: "b", arguments: { big: 1n } } });
  const rows = await finish(PROVISIONAL);
  expect(payloads(rows)).toEqual(['{"to":"x"}', '{"done":true}']);
  expect(rows.at(-1).extensions["call-evidence"]).toMatchObject({ payload_state: "not-kept" });
});

test("the wrapper refuses a recorder that would lose the records with evidence", () => {
  const { evidence, directory } = newEvidence();
  const recorder = createRecorder({ store: directoryStore(join(directory, "unused")), extensions: [callerGovernance] });
  expect(() => auditTransport({ send() {} }, { recorder, server: "crm", evidence })).toThrow("callEvidence");
});

test("every party of every kind of event has a pseudonym", async () => {
  const { evidence, directory } = newEvidence({ pseudonyms: true });
  const { recorder, finish } = newTrail();
  const session = new Session({ recorder, evidence, onNotice: () => {} });
  const delegation = { invokedBy: "NAME-agent", humanActor: "NAME-ann" };
  const attribution = { principal: "NAME-ann", purpose: "test", server: "crm", delegation };
  const fields = { method: ["tools/call"], name: ["write"], id: ["1"] };
  session.start("s", attribution);
  session.request(fields, () => attribution);
  session.abandonAll("unanswered");
  const held = session.stop(fields, { type: "tool_call", name: "write", uri: null }, attribution);
  session.decide(held, { ...attribution, delegation: { ...delegation, humanActor: "NAME-approver" } });
  session.end(attribution);
  const rows = await finish({ warnings: expect.anything() });
  expect(JSON.stringify(rows)).not.toContain("NAME");
  const { nameOf } = readEvidence(directory);
  expect(rows.map((row) => [row.principal_id, row.invoked_by_principal_id, row.human_actor_id].map(nameOf))).toEqual(
    ["ann", "ann", "ann", "ann", "approver", "ann"].map((actor) => ["NAME-ann", "NAME-agent", `NAME-${actor}`]),
  );
});
