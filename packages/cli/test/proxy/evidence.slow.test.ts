import { readdirSync, readFileSync, realpathSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { runMain, scratchDirectory } from "../run-cli.js";
import { newGate } from "./gate-support.js";
import { ANSWERS, call, rowsSoFar, startProxy, until, verifiedRows } from "./support.js";

const FILESYSTEM = fileURLToPath(
  new URL("../../node_modules/@modelcontextprotocol/server-filesystem/dist/index.js", import.meta.url),
);
const CLIENT = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } };

function setUp() {
  const ours = scratchDirectory();
  const [store, evidence, journal] = ["trail", "evidence", "journal"].map((name) => join(ours, name));
  const holding = (text) =>
    readdirSync(ours, { recursive: true })
      .map((name) => join(ours, name))
      .filter((path) => statSync(path).isFile() && readFileSync(path).includes(text));
  const flags = ["--store", store, "--journal", journal, "--evidence", evidence];
  const run = (...args) => runMain([...args, store, "--evidence", evidence]);
  return { store, evidence, journal, flags, holding, run };
}

async function ask(proxy, message) {
  proxy.send(message);
  await until(() => new RegExp(`"id":${message.id}[,}]`).test(proxy.stdout));
}

test("after one person is erased, no file holds their name or arguments, and the checkpoint still holds", async () => {
  const { store, journal, flags, holding, run } = setUp();
  const files = realpathSync(scratchDirectory());
  const write = (id, content) =>
    call(id, "write_file", { arguments: { path: join(files, "a"), content, Token: "HIDDEN" } });
  const [alice, bob] = await Promise.all(
    ["alice", "bobby"].map(async (name) => {
      const more = ["--principal", name, "--pseudonyms", "--capture", "both", "--redact", "token"];
      const proxy = startProxy([...flags, ...more], [process.execPath, FILESYSTEM, files]);
      await ask(proxy, { jsonrpc: "2.0", id: 0, method: "initialize", params: CLIENT });
      await ask(proxy, write(1, `${name.toUpperCase()}-1`));
      return proxy;
    }),
  );
  await bob.end();
  await until(() => rowsSoFar(store).filter((row) => row.event_type === "call_result").length === 2);
  const keys = scratchDirectory();
  const [key, checkpoint] = [join(keys, "key"), join(keys, "checkpoint")];
  const verifierKey = (await runMain(["keygen", "--name", "example.org/trail", "--out", key])).stdout.trim();
  expect(await runMain(["checkpoint", store, "--first", "--signing-key", key, "--out", checkpoint])).toMatchObject({
    status: 0,
  });
  const ids = rowsSoFar(store).flatMap((row) => (row.event_type === "tool_call" ? row.event_id : []));
  const show = (id) => run("evidence", "show", "--event", id);
  const shown = async () =>
    (await Promise.all(ids.map(show))).map(({ status, stdout }) => `${status} ${stdout}`).sort();
  const printed = (content) => `0 ${JSON.stringify({ path: join(files, "a"), content })}`;
  expect(await shown()).toEqual([printed("ALICE-1"), printed("BOBBY-1")]);
  expect(holding("alice")).toHaveLength(1);
  expect(holding("HIDDEN")).toEqual([]);

  // Her proxy is still running, and goes on to make a call and to close its session.
  expect(await run("evidence", "erase", "--journal", journal, "--principal", "alice")).toMatchObject({ status: 0 });
  await ask(alice, write(2, "ALICE-2"));
  expect(await alice.end()).toBe(0);
  expect(readFileSync(join(files, "a"), "utf8")).toBe("ALICE-2");
  expect([...holding("alice"), ...holding("ALICE")]).toEqual([]);
  expect(await shown()).toEqual([printed("BOBBY-1"), "1 "]);
  const verify = ["verify", "--strict", "--checkpoint", checkpoint, "--key", verifierKey];
  expect(JSON.parse((await run(...verify, "--json")).stdout)).toMatchObject({
    ok: true,
    anchored: 7,
    evidence: { whole: 2, erased: 2, not_kept: 2, missing: 0 },
  });

  const [kept] = holding("BOBBY-1");
  writeFileSync(kept, readFileSync(kept, "latin1").replace("BOBBY", "CAROL"), "latin1");
  expect(await shown()).toEqual(["1 ", "1 "]);
  expect(await run(...verify)).toMatchObject({ status: 1, stdout: expect.stringContaining("evidence is not what") });
  rmSync(kept);
  expect(await run("verify")).toMatchObject({ status: 0, stdout: expect.stringContaining("the loss of 1 payload") });
});

test("a gate's calls get evidence, redaction and pseudonyms, and its state keeps nothing once a hold ends", async () => {
  const rules = [
    { tool: "delete", decision: "deny" },
    { tool: "write", decision: "hold" },
  ];
  const gate = newGate({ rules, default: "allow" });
  const holding = (pattern) =>
    readdirSync(gate.at("."), { recursive: true })
      .filter((name) => statSync(gate.at(name)).isFile() && pattern.test(readFileSync(gate.at(name), "latin1")))
      .map((name) => name.split("/", 2).join("/"));
  const evidence = ["--evidence", gate.at("evidence")];
  const flags = ["--journal", gate.at("journal"), "--principal", "alicia", "--pseudonyms", "--redact", "token"];
  const proxy = startProxy([...gate.flags, ...evidence, ...flags, "--capture", "both"], ANSWERS);
  const request = (id, tool) => call(id, tool, { arguments: { text: `TEXT-${id}`, Token: "HIDDEN" } });
  await ask(proxy, request(1, "read"));
  await ask(proxy, request(2, "delete"));
  for (const [id, decision] of [
    [3, "approve"],
    [4, "deny"],
  ]) {
    const answered = ask(proxy, request(id, "write"));
    const hold = await gate.idOf("write");
    expect(await gate.run("diff", hold)).toContain("HIDDEN");
    await gate.run(decision, hold, "--approver", "olivia");
    await answered;
  }
  proxy.send(request(5, "write"));
  await gate.idOf("write");
  expect(await proxy.end()).toBe(0);

  expect(holding(/HIDDEN/)).toEqual([]);
  expect(holding(/alicia|olivia/)).toEqual(Array(2).fill("evidence/names"));
  expect(holding(/TEXT-/)).toEqual(Array(5).fill("evidence/payloads"));
  const { stdout } = await runMain(["calls", gate.store, ...evidence, "--json"]);
  expect(
    stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toMatchObject(
    ["allowed", "denied", "allowed", "denied", "denied"].map((outcome, index) => ({
      outcome,
      principal_id: "alicia",
      approver: index === 2 || index === 3 ? "olivia" : null,
      arguments: { text: `TEXT-${index + 1}` },
      arguments_redacted: true,
      output_state: outcome === "allowed" ? "whole" : "none",
    })),
  );
  await runMain(["evidence", "erase", gate.store, ...evidence, "--principal", "alicia"]);
  expect(holding(/alicia|TEXT-/)).toEqual([]);
  expect((await runMain(["verify", gate.store, ...evidence, "--strict"])).status).toBe(0);
});

test("a directory that cannot be written fails no call and loses no record", async () => {
  const { store, evidence, flags, holding } = setUp();
  writeFileSync(evidence, "");
  const proxy = startProxy([...flags, "--principal", "alice", "--pseudonyms"], ANSWERS);
  await ask(proxy, call(1, "write", { arguments: { a: 1 } }));
  expect(await proxy.end()).toBe(0);
  expect(proxy.stderr).toContain("without their payloads");
  const rows = await verifiedRows(store);
  expect(rows.map((row) => row.extensions["call-evidence"]?.payload_state)).toEqual([
    undefined,
    "not-kept",
    undefined,
    undefined,
  ]);
  expect(holding("alice")).toEqual([]);
});

test("mistaken flags and stores are refused", async () => {
  const { run } = setUp();
  const refused = (text) => ({ status: 2, stderr: expect.stringContaining(text) });
  expect(await runMain(["proxy", "--pseudonyms", "--", "server"])).toMatchObject(refused("needs --evidence"));
  expect(await run("evidence", "erase")).toMatchObject(refused("Give --event"));
  expect(await run("evidence", "erase", "--principal", "ann")).toMatchObject(refused("is not a store"));
  expect(await run("verify")).toMatchObject(refused("no evidence directory"));
});
