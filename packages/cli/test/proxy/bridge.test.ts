import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { scratchDirectory } from "../run-cli.js";
import { call, calls, newStore, startProxy, toLine, until, verifiedRows } from "./support.js";

function textUnder(directory) {
  const files = readdirSync(directory, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.map((file) => readFileSync(join(file.parentPath, file.name), "utf8")).join("");
}

test("the bridge journals a call before it sends it, records how each ended, and stops on a signal", async () => {
  const [store, journal] = [newStore(), scratchDirectory()];
  const seen = [];
  const server = createServer(async (request, response) => {
    const { id, params } = await json(request);
    const isKept = (textUnder(journal) + textUnder(join(store, ".."))).includes(params.name);
    seen.push([params.name, isKept, request.headers.authorization]);
    if (params.name === "served-tool") response.end(JSON.stringify({ jsonrpc: "2.0", id, result: {} }));
    if (params.name === "locked-tool") response.writeHead(401).end();
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}/mcp`;
  const flags = ["--store", store, "--journal", journal, "--url", `${url}?SECRET`, "--header-env", "Authorization=KEY"];
  const bridge = startProxy(flags, [], { env: { ...process.env, KEY: "Bearer SECRET" } });

  // Some shells begin what they pipe with a byte order mark.
  bridge.child.stdin.write(`\ufeff${toLine(call(1, "served-tool"))}`);
  await until(() => bridge.stdout.includes('"id":1,'));
  await bridge.ask(call(2, "locked-tool"));
  bridge.send(call(3, "endless-tool"));
  await until(() => seen.length === 3);
  bridge.child.kill("SIGTERM");
  expect(await bridge.closed).toBe("SIGTERM");

  expect(seen).toEqual(["served-tool", "locked-tool", "endless-tool"].map((name) => [name, true, "Bearer SECRET"]));
  expect(
    bridge.stdout
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line).id),
  ).toEqual([1, 2, 3]);
  const rows = await verifiedRows(store);
  expect(calls(rows)).toEqual([
    "tool_call served-tool returned",
    "tool_call locked-tool http 401",
    "tool_call endless-tool unanswered",
  ]);
  expect(rows.at(-1)).toMatchObject({ event_type: "session_close", sources_touched: JSON.stringify([url]) });
  expect(bridge.stderr).toContain("OAuth");
  expect(JSON.stringify(rows) + bridge.stderr + bridge.stdout).not.toContain("SECRET");
});

test("the bridge ends in order when its input has ended, and the last answer ends an event stream", async () => {
  const server = createServer(async (request, response) => {
    const answer = JSON.stringify({ jsonrpc: "2.0", id: (await json(request)).id, result: {} });
    response.writeHead(200, { "content-type": "text/event-stream" }).end(`data: ${answer}\n\n`);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const store = newStore();
  const bridge = startProxy(
    ["--store", store, "--no-journal", "--url", `http://127.0.0.1:${server.address().port}`],
    [],
  );
  bridge.child.stdin.end(toLine(call(1, "last-tool")));
  expect(await bridge.closed, bridge.stderr).toBe(0);
  expect(calls(await verifiedRows(store))).toEqual(["tool_call last-tool returned"]);
});
