import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { brotliCompressSync, deflateSync, gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { call, JSON_TYPE, result, startPair, until } from "./support.js";

const CALL = JSON.stringify(call(1, "export"));
const FORM = { "content-type": "application/x-www-form-urlencoded" };
const TOO_LARGE = 32 * 1024 * 1024 + 1;

test("a call is in the journal when the server sees its first byte", async () => {
  let journal = "";
  const pair = await startPair({
    journaled: true,
    onArrival() {
      const files = readdirSync(pair.trail.journal, { recursive: true, withFileTypes: true });
      for (const file of files) if (file.isFile()) journal += readFileSync(join(file.parentPath, file.name));
    },
  });
  await pair.exchange(CALL);
  expect(journal).toContain('"export"');
});

test("a call passes unchanged and is recorded, however it is sent", async () => {
  const pair = await startPair();
  const ways = [
    [gzipSync(CALL), { headers: { "content-encoding": "GZIP" } }],
    [Buffer.concat([gzipSync(CALL.slice(0, 9)), gzipSync(CALL.slice(9))]), { headers: { "content-encoding": "gzip" } }],
    [deflateSync(CALL), { headers: { "content-encoding": "deflate" } }],
    [brotliCompressSync(CALL), { headers: { "content-encoding": "br" } }],
    [`\ufeff${JSON.stringify(call(1, "export"), null, 2)}\r\n`, {}],
    [CALL, { headers: { "content-type": 'text/plain; charset="UTF-8"' } }],
    [CALL, { headers: { "mcp-method": "tools/list", "mcp-name": "other" } }],
    [CALL, { method: "GET", headers: { "transfer-encoding": "chunked" } }],
    [CALL, { method: "DELETE" }],
    [CALL, { path: "//MCP/../%6dcp/;a?b" }],
    [CALL, { path: "/.well-known/../mcp" }],
  ];
  for (const [body, options] of ways) {
    await pair.exchange(body, options, 200, JSON_TYPE, JSON.stringify(result(1)));
    expect(pair.seen.at(-1)).toMatchObject({ method: options.method ?? "POST", url: options.path ?? "/mcp" });
    expect(pair.seen.at(-1).body).toEqual(Buffer.from(body));
  }
  expect((await pair.finish()).calls).toEqual(ways.map(() => "tool_call export returned"));
});

test("a request that the proxy cannot read, or that is past a limit, never reaches the server", async () => {
  const pair = await startPair();
  const gzipped = { "content-encoding": "gzip" };
  const refusals = [
    [415, CALL, { "content-encoding": "zstd" }],
    [415, gzipSync(gzipSync(CALL)), { "content-encoding": "gzip, gzip" }],
    [415, CALL, { "content-type": "application/json; charset=utf-8; charset=utf-7" }],
    [415, CALL, { "content-type": "application/yaml" }],
    [415, CALL, FORM],
    [415, "jsonrpc=2.0&%6Dethod=tools/call&p%61rams[name]=export", FORM],
    [400, Buffer.from(CALL, "utf16le"), {}],
    [400, Buffer.from(CALL.replace("tools", "to\xffols"), "latin1"), {}],
    [400, `/**/${CALL}`, {}],
    [400, CALL.slice(0, -1), {}],
    [400, CALL, gzipped],
    [400, gzipSync(CALL), { ...gzipped, connection: "content-encoding" }],
    [400, Buffer.concat([deflateSync("{}"), deflateSync(CALL)]), { "content-encoding": "deflate" }],
    [413, JSON.stringify(Array(1001).fill(call(1, "export"))), {}],
    [413, Buffer.concat(Array(33).fill(gzipSync(Buffer.alloc(1024 * 1024, " ")))), gzipped],
    [413, Buffer.alloc(TOO_LARGE, " "), { "transfer-encoding": "chunked" }],
    [413, "", { "content-length": TOO_LARGE, connection: "close" }],
  ];
  const statuses = [];
  for (const [, body, headers] of refusals) {
    const answer = await pair.send(body, { headers }).whole();
    expect(JSON.parse(answer.body).error.message).toMatch(/^audit-record proxy: /);
    statuses.push(answer.status);
  }
  expect(statuses).toEqual(refusals.map(([status]) => status));
  expect((await pair.send("", { method: "TRACE" }).whole()).status).toBe(501);
  expect((await pair.send(CALL, { path: `http://${pair.host}/mcp` }).whole()).status).toBe(421);
  expect(pair.seen).toEqual([]);
  expect(pair.notices.join()).not.toContain("export");
});

test("only allowed hosts and origins are served", async () => {
  const pair = await startPair({ hosts: ["MCP.example.com"], origins: ["https://app.example.com:443/"] });
  for (const headers of [
    { host: "rebound.example:80" },
    { host: "localhost.rebound.example" },
    { origin: "http://localhost.rebound.example" },
    { origin: "http://app.example.com" },
    { origin: "null" },
  ]) {
    expect((await pair.send(CALL, { headers }).whole()).status).toBe(403);
  }
  expect(pair.seen).toEqual([]);
  for (const headers of [
    { host: "mcp.example.com", origin: "https://app.example.com" },
    { host: "[::1]:80", origin: "http://localhost:6274" },
  ]) {
    await pair.exchange(CALL, { headers });
    expect(pair.seen.at(-1).headers).toMatchObject({ host: pair.host, origin: headers.origin });
  }
});

test("OAuth's challenge, metadata and forms pass, and the refused call is recorded as such", async () => {
  const pair = await startPair();
  const headers = {
    "www-authenticate": 'Bearer resource_metadata="https://a.example/m"',
    "set-cookie": ["a=1", "b=2"],
  };
  const sent = { authorization: "Bearer SECRET", "x-own": "1" };
  const hop = { connection: "x-hop", "x-hop": "1" };
  const refused = await pair.exchange(CALL, { headers: { ...sent, ...hop } }, 401, headers, "no");
  expect(refused).toMatchObject({ status: 401, headers, body: Buffer.from("no") });
  expect(pair.seen[0].headers).toMatchObject(sent);
  expect(pair.seen[0].headers).not.toHaveProperty("x-hop");
  const metadata = { method: "GET", path: "/.well-known/oauth-protected-resource/mcp" };
  expect(String((await pair.exchange("", metadata, 200, JSON_TYPE, '{"resource":"x"}')).body)).toBe('{"resource":"x"}');
  await pair.exchange("grant_type=authorization_code&code_challenge_method=S256", { path: "/token", headers: FORM });
  const { rows, calls } = await pair.finish();
  expect(calls).toEqual(["tool_call export http 401"]);
  expect(rows[0]).toMatchObject({ principal_id: "anonymous", session_id: null });
  expect(JSON.stringify([rows, pair.notices])).not.toContain("SECRET");
});

test("the operator's credentials go only to the endpoint, and no redirect is followed or leads around", async () => {
  const pair = await startPair({ address: (host) => `http://ann:SECRET@${host}/mcp?key=SECRET` });
  const moved = await pair.exchange(CALL, { path: "/mcp?a=1" }, 307, {
    location: `http://${pair.host}/mcp/?key=SECRET&a=1`,
  });
  expect(moved).toMatchObject({ status: 307, headers: { location: "/mcp/?a=1" } });
  const away = await pair.exchange("", { method: "GET", path: "/admin" }, 302, { location: "https://a.example/" });
  expect(away.headers.location).toBe("https://a.example/");
  expect(pair.seen.map(({ url, headers }) => [url, headers.authorization])).toEqual([
    ["/mcp?key=SECRET&a=1", `Basic ${btoa("ann:SECRET")}`],
    ["/admin", undefined],
  ]);
  const { rows, calls } = await pair.finish();
  expect(calls).toEqual(["tool_call export http 307"]);
  expect(rows[0].sources_touched).toBe(`["http://${pair.host}/mcp"]`);
});

test("pipelined requests are forwarded one at a time, and not once their client has left", async () => {
  const pair = await startPair();
  const socket = connect(Number(new URL(pair.url).port), "127.0.0.1");
  socket.write(`POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Length: ${CALL.length}\r\n\r\n${CALL}`.repeat(3));
  await until(() => pair.seen.length === 1);
  pair.seen[0].response.end(JSON.stringify(result(1)));
  await until(() => pair.seen.length === 2);
  socket.destroy();
  await once(pair.seen[1].response, "close");
  expect((await pair.finish()).calls).toEqual(["tool_call export returned", "tool_call export unanswered"]);
});
