import { createHash } from "node:crypto";
import { once } from "node:events";
import { buffer } from "node:stream/consumers";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { EventStreamObserver } from "../../src/http/event-stream.js";
import { call, event, JSON_TYPE, result, STREAM_TYPE, startPair } from "./support.js";

const INITIALIZE = { jsonrpc: "2.0", id: 0, method: "initialize", params: {} };
const cancel = (requestId) => ({ jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId } });
const as = (user, more = {}) => ({ "mcp-session-id": "S", authorization: `Bearer ${user}`, ...more });

test("a stream's headers and events arrive while it is open", async () => {
  const pair = await startPair();
  const { response, answer } = await pair.open("", { method: "GET" });
  response.writeHead(200, STREAM_TYPE).flushHeaders();
  const stream = await answer;
  response.write("data: half");
  expect(String(await once(stream, "data"))).toBe("data: half");
});

test("a batch's answers are matched by id, compressed or not", async () => {
  const pair = await startPair();
  const answers = [result(2, { isError: true }), result(1)];
  const options = { headers: { "accept-encoding": "zstd, gzip;q=0.5, br" } };
  for (const [headers, body] of [
    [JSON_TYPE, Buffer.from(JSON.stringify(answers, null, 1))],
    [{ ...JSON_TYPE, "content-encoding": "br" }, brotliCompressSync(JSON.stringify(answers))],
    [{ ...STREAM_TYPE, "content-encoding": "gzip" }, gzipSync(answers.map(event).join(""))],
    [{ ...JSON_TYPE, "content-encoding": "gzip" }, Buffer.from("not gzip")],
  ]) {
    const answer = await pair.exchange([call(1, "a"), call(2, "b")], options, 200, headers, body);
    expect(answer).toMatchObject({ headers, body });
  }
  expect(pair.seen[0].headers["accept-encoding"]).toBe("gzip;q=0.5, br");
  const read = ["tool_call a returned", "tool_call b tool_error"];
  const unread = ["tool_call a unanswered", "tool_call b unanswered"];
  expect((await pair.finish()).calls).toEqual([...read, ...read, ...read, ...unread]);
});

test("a call is answered once on its own resumed stream, and never on another client's", async () => {
  const pair = await startPair();
  const resume = (user, id, text) =>
    pair.exchange("", { method: "GET", headers: as(user, { "last-event-id": id }) }, 200, STREAM_TYPE, text);
  await pair.exchange(call(1, "slow"), { headers: as("ann") }, 200, STREAM_TYPE, "id: e1\ndata:\n\nid: e2\ndata:\n\n");
  await resume("bob", "e1", event(result(1, { isError: true })));
  await resume("ann", "other", event(result(1, { isError: true })));
  await resume("ann", "e1", "id: e3\ndata:\n\n");
  await resume("ann", "e3", event(result(1)));
  await resume("ann", "e3", event(result(1)));
  expect((await pair.finish()).calls).toEqual(["tool_call slow returned"]);
});

test("clients that share a session id and a request id cannot answer or cancel each other's calls", async () => {
  const pair = await startPair();
  const ann = await pair.open(call(1, "ann"), { headers: as("ann") });
  const bob = await pair.open(call(1, "bob"), { headers: as("bob") });
  const stateless = await pair.open(call(1, "stateless"));
  await pair.exchange(call(1, "eve"), { headers: as("eve") }, 200, JSON_TYPE, JSON.stringify(result(1)));
  await pair.exchange(cancel(1), { headers: as("bob") }, 202);
  await pair.exchange(cancel(1), { headers: as("ann") }, 400);
  await pair.exchange(cancel(1), {}, 202);
  for (const { response, whole } of [stateless, bob, ann]) {
    response.end(JSON.stringify(result(1, { isError: true })));
    await whole();
  }
  expect((await pair.finish()).calls).toEqual([
    "tool_call ann tool_error",
    "tool_call bob cancelled",
    "tool_call stateless tool_error",
    "tool_call eve returned",
  ]);
});

test("a session starts and closes only when the server says so", async () => {
  const pair = await startPair();
  for (const id of ["S", "T", "U"]) {
    await pair.exchange(INITIALIZE, { headers: { authorization: "Bearer ann" } }, 200, { "mcp-session-id": id });
  }
  await pair.exchange("", { method: "DELETE", headers: as("bob") }, 403);
  await pair.exchange("", { method: "DELETE", path: "/other", headers: as("bob") }, 200);
  await pair.exchange(call(1, "a"), { headers: as("bob") }, 404);
  await pair.exchange("", { method: "GET", headers: as("ann") }, 404);
  await pair.exchange(call(1, "b"), { headers: as("ann") }, 200, STREAM_TYPE, "id: 1\ndata:\n\n");
  await pair.exchange("", { method: "DELETE", headers: as("ann") }, 200);
  await pair.exchange(cancel(9), { headers: as("ann", { "mcp-session-id": "T" }) }, 404);
  const [s, t, u] = ["S", "T", "U"].map((id) => createHash("sha256").update(id).digest("hex").slice(0, 32));
  const { rows } = await pair.finish();
  expect(rows.map((row) => [row.event_type, row.session_id, row.output_disposition])).toEqual([
    ...[s, t, u].map((id) => ["session_start", id, null]),
    ["tool_call", s, null],
    ["call_result", s, "http 404"],
    ["tool_call", s, null],
    ["call_result", s, "unanswered"],
    ["session_close", s, "deleted"],
    ["session_close", t, "expired"],
    ["session_close", u, "proxy stopped"],
  ]);
});

test("the server sees a client leave, which cancels a call only from revision 2026-07-28 on", async () => {
  const pair = await startPair();
  for (const version of ["2025-11-25", "2026-07-28"]) {
    const { response, leave } = await pair.open(call(1, version), { headers: { "mcp-protocol-version": version } });
    leave();
    await once(response, "close");
  }
  expect((await pair.finish()).calls).toEqual(["tool_call 2025-11-25 unanswered", "tool_call 2026-07-28 cancelled"]);
});

test("a server that dies breaks the client's stream, and then gives 502", async () => {
  const pair = await startPair();
  const { response, answer } = await pair.open(call(1, "a"), { headers: { "mcp-protocol-version": "2026-07-28" } });
  response.writeHead(200, STREAM_TYPE).write(": open\n");
  const stream = await answer;
  pair.stopServer();
  await expect(buffer(stream)).rejects.toThrow("aborted");
  expect((await pair.send(call(2, "b")).whole()).status).toBe(502);
  expect((await pair.finish()).calls).toEqual(["tool_call a unanswered", "tool_call b unanswered"]);
});

test("events are found with every line ending, wherever the chunks are cut", () => {
  const lines = ['\ufeffdata:{"id":"a",', ": note", 'data: "result":{}}', "id: 7", ""];
  lines.push('data: {"id":"ignored"}', "event: ping", "", 'data: {"id":"b"}', "", 'data: {"id":"unfinished"}', "");
  for (const ending of ["\n", "\r", "\r\n"]) {
    const bytes = Buffer.from(lines.join(ending));
    for (let size = 1; size <= bytes.length; size++) {
      const heard = [];
      const observer = new EventStreamObserver({
        onMessage: ({ id }) => heard.push(...id),
        onEventId: (id) => heard.push(id),
      });
      for (let at = 0; at < bytes.length; at += size) observer.write(bytes.subarray(at, at + size));
      expect(heard).toEqual(["7", "a", "b"]);
    }
  }
});
