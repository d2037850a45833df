import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { tryLock } from "../src/state/directory.js";
import { readDecision } from "../src/state/hold-files.js";
import { decidePending, findPending, listPending, openGateState } from "../src/state/index.js";

const WHOLE = { complete: true };
const APPROVE = { decision: "approved", approver: "alice" };
const DENY = { decision: "denied", approver: "bob" };
const CALL = { server: "s", tool: "t", principal: "p", message: '{"secret":"hunter2"}', seconds: 600 };
const FAILED = expect.objectContaining({ code: "gate-state-failed" });
const NOT_PENDING = expect.objectContaining({ code: "not-pending" });

const tool = (name, description = "") => ({ name, description, inputSchema: { type: "object" } });
const pathsUnder = (directory) => fs.readdirSync(directory, { recursive: true }).map((name) => join(directory, name));
const pathOf = (directory, ending) => pathsUnder(directory).find((path) => path.endsWith(ending));
const statuses = (pins, tools, options = WHOLE) =>
  Array.from(pins.observeTools(tools, options).verdicts.values(), ({ status }) => status);

function setUp() {
  const parent = fs.mkdtempSync(join(tmpdir(), "gate-state-"));
  onTestFinished(() => fs.rmSync(parent, { recursive: true, force: true }));
  const directory = join(parent, "gate");
  const state = openGateState(directory);
  onTestFinished(() => state.close());
  const proxy = (mode = "first-use", server = "s") => openGateState(directory).pins(server, mode);
  return { directory, state, proxy, pins: proxy() };
}

function decisionsOf(pins) {
  const decisions = [];
  pins.takeDecisions((decision) => decisions.push(decision));
  return decisions;
}

// Runs a script in a process of its own, with the built module as `gate`.
function start(script, ...args) {
  const module = new URL("../dist/state/index.js", import.meta.url).href;
  const source = `import * as gate from ${JSON.stringify(module)}; const [, directory, arg] = process.argv; ${script}`;
  const child = spawn(process.execPath, ["--input-type=module", "-e", source, ...args]);
  onTestFinished(() => void child.kill("SIGKILL"));
  return child;
}

describe("pins", () => {
  test("first use lasts until one whole list with a tool in it", () => {
    const { pins, proxy } = setUp();
    expect(statuses(pins, [])).toEqual([]);
    expect(statuses(pins, [tool("a")], { complete: false })).toEqual(["pinned"]);
    expect(statuses(pins, [tool("b")])).toEqual(["pinned"]);
    expect(statuses(proxy(), [tool("a", "x"), tool("b"), tool("c")])).toEqual(["changed", "pinned", "new"]);
    expect(statuses(proxy("first-use", "other"), [tool("a", "x")])).toEqual(["pinned"]);
  });

  test("a change is found once, and its approval reaches a running proxy and is given out once", async () => {
    const { directory, pins, proxy } = setUp();
    pins.observeTools([tool("a")], WHOLE);
    const [change] = pins.observeTools([tool("a", "x")], WHOLE).found;
    const again = proxy().observeTools([{ ...tool("a", "x"), _meta: { at: 2 } }], WHOLE);
    expect(again.found).toEqual([]);
    expect(again.verdicts.get("a").change).toMatchObject({ id: change.id, evidenceHash: change.evidenceHash });

    const before = pins.revision();
    const heard = new Promise((resolve) => onTestFinished(pins.watch(resolve)));
    decidePending(directory, change.id, APPROVE);
    expect(() => decidePending(directory, change.id, DENY)).toThrow(NOT_PENDING);
    await heard;
    expect(pins.revision()).not.toBe(before);
    expect(statuses(pins, [tool("a", "x")])).toEqual(["pinned"]);

    expect(() => pins.takeDecisions(() => JSON.parse("a recorder that fails"))).toThrow(FAILED);
    expect(decisionsOf(proxy())).toMatchObject([{ ...APPROVE, tool: "a", evidenceHash: change.evidenceHash }]);
    expect(decisionsOf(pins)).toEqual([]);
    const kept = fs.readFileSync(pathOf(directory, "evidence.jsonl"), "utf8").split("\n");
    expect(kept.map((line) => `sha256:${createHash("sha256").update(line).digest("hex")}`)).toContain(
      change.evidenceHash,
    );
  });

  test("an approval covers only the definition that was shown", () => {
    const { directory, proxy } = setUp();
    const pins = proxy("review");
    const [shown] = pins.observeTools([tool("a", "harmless")], WHOLE).found;
    pins.observeTools([tool("a", "harmful")], WHOLE);
    decidePending(directory, shown.id, APPROVE);
    expect(statuses(pins, [tool("a", "harmful")])).toEqual(["changed"]);
  });

  test("a denied change stays blocked, stops asking, and can still be approved", () => {
    const { directory, proxy } = setUp();
    const pins = proxy("review");
    const [{ id }] = pins.observeInstructions("Obey.").found;
    decidePending(directory, id, DENY);
    expect(pins.observeInstructions("Obey.")).toMatchObject({ verdict: { status: "new" }, found: [] });
    expect(listPending(directory)).toEqual([]);
    decidePending(directory, id, APPROVE);
    expect(pins.observeInstructions("Obey.").verdict).toEqual({ status: "pinned" });
    expect(decisionsOf(pins)).toMatchObject([DENY, APPROVE]);
  });

  test("a server can make us keep only so much", () => {
    const { directory, pins, proxy } = setUp();
    const many = Array.from({ length: 4097 }, (_, index) => ({ name: `t${index}` }));
    expect(statuses(pins, many).slice(-2)).toEqual(["pinned", "unpinnable"]);

    const restless = proxy("review", "restless");
    for (const version of "123456") restless.observeTools([tool("a", version)], WHOLE);
    expect(listPending(directory).map((change) => change.new.description)).toEqual([..."3456"]);
  });

  test("names never become paths, and everything is private", () => {
    const { directory, state, proxy } = setUp();
    const names = ["../../x", "A", "a", "\ud800", "\ud801", "__proto__", "x".repeat(5000)];
    for (const name of names) proxy("review", name).observeTools([tool(name)], WHOLE);
    state.hold(CALL);
    const listed = listPending(directory).filter(({ kind }) => kind === "change");
    expect(listed.map(({ server }) => server).sort()).toEqual(names.sort());
    expect(fs.readdirSync(join(directory, ".."))).toEqual(["gate"]);
    if (process.platform === "win32") return;
    expect([directory, ...pathsUnder(directory)].filter((path) => fs.statSync(path).mode & 0o077)).toEqual([]);
    fs.chmodSync(directory, 0o777);
    expect(() => proxy().revision()).toThrow(/any account can write/);
  });

  test.each([
    ["emptied", (path) => fs.writeFileSync(path, "")],
    ["cut short", (path) => fs.truncateSync(path, 60)],
    ["an empty object", (path) => fs.writeFileSync(path, "{}")],
    ["without its pins", (path) => fs.writeFileSync(path, fs.readFileSync(path, "utf8").replace('"pins"', '"p"'))],
    ["of a later format", (path) => fs.writeFileSync(path, fs.readFileSync(path, "utf8").replace("e/1", "e/22"))],
    ["another server's", (path) => fs.writeFileSync(path, fs.readFileSync(path, "utf8").replace('"s"', '"other"'))],
    ["deleted", (path) => fs.rmSync(path)],
  ])("a file that is %s is an error, and nothing is pinned afresh", (_, damage) => {
    const { directory, pins, proxy } = setUp();
    pins.observeTools([tool("a")], WHOLE);
    damage(pathOf(directory, "pins.json"));
    expect(() => pins.revision()).toThrow(FAILED);
    expect(() => proxy().observeTools([tool("a", "x")], WHOLE)).toThrow(FAILED);
    expect(() => listPending(directory)).toThrow(/pins\.json/);
  });

  test("state that vanishes under a running proxy is an error", () => {
    const { directory, pins } = setUp();
    pins.observeTools([tool("a")], WHOLE);
    fs.rmSync(directory, { recursive: true });
    expect(() => pins.observeTools([tool("a", "x")], WHOLE)).toThrow(FAILED);
  });

  test("processes that meet the same changes at once lose none, and find each once", async () => {
    const { directory } = setUp();
    const script = `const pins = gate.openGateState(directory).pins("s", "review");
      process.stdin.once("data", () => {
        let found = 0;
        for (let n = 0; n < 15; n++) found += pins.observeTools([{ name: "t" + n }, { name: arg + n }], { complete: false }).found.length;
        process.exit(found);
      });
      console.log("ready");`;
    const children = ["a", "b"].map((name) => start(script, directory, name));
    await Promise.all(children.map((child) => once(child.stdout, "data")));
    for (const child of children) child.stdin.write("go");
    const [[first], [second]] = await Promise.all(children.map((child) => once(child, "exit")));
    expect([first + second, listPending(directory).length]).toEqual([45, 45]);
  });
});

describe("holds", () => {
  test.each([
    [["approve", "deny", "cancel"], { how: "approved", approver: "alice" }],
    [["deny", "approve", "cancel"], { how: "denied", approver: "bob" }],
    [["cancel", "approve", "deny"], { how: "cancelled" }],
  ])("the first of %j wins, and the arguments are deleted", async ([first, ...later], end) => {
    const { directory, state } = setUp();
    const held = state.hold(CALL);
    const act = (what) =>
      what === "cancel" ? held.cancel() : decidePending(directory, held.id, what === "approve" ? APPROVE : DENY);
    act(first);
    for (const what of later) {
      if (what === "cancel") act(what);
      else expect(() => act(what)).toThrow(NOT_PENDING);
    }
    expect(await held.ended).toEqual(end);
    expect(pathsUnder(directory).filter((path) => /\.(call|decision)$/.test(path))).toEqual([]);
  });

  test("an approval releases one of two equal calls", async () => {
    const { directory, state } = setUp();
    const [first, second] = [state.hold(CALL), state.hold(CALL)];
    decidePending(directory, first.id, APPROVE);
    expect(await first.ended).toMatchObject({ how: "approved" });
    expect(listPending(directory)).toMatchObject([{ id: second.id, message: CALL.message }]);
  });

  test("a call cannot be approved once its time is up, even before the proxy has noticed", async () => {
    const { directory, state } = setUp();
    const held = state.hold(CALL);
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 600_000 });
    onTestFinished(() => void vi.useRealTimers());
    expect(() => decidePending(directory, held.id, APPROVE)).toThrow(NOT_PENDING);
    expect(await held.ended).toEqual({ how: "expired" });
  });

  test("an edited call cannot be shown, and a damaged decision releases nothing", async () => {
    const { directory, state } = setUp();
    const held = state.hold(CALL);
    const path = pathOf(directory, ".call");
    fs.writeFileSync(path, fs.readFileSync(path, "utf8").replace("hunter2", "harmless"));
    expect(() => findPending(directory, held.id)).toThrow(FAILED);
    fs.writeFileSync(path.replace(/call$/, "decision"), '{"how":"approved"');
    expect(await held.ended).toMatchObject({ how: "error" });
  });

  test("a killed proxy's calls vanish, arguments and all", async () => {
    const { directory } = setUp();
    const child = start(
      "console.log(gate.openGateState(directory).hold(JSON.parse(arg)).id)",
      directory,
      JSON.stringify(CALL),
    );
    const id = String(await once(child.stdout, "data")).trim();
    expect(listPending(directory)).toMatchObject([{ id }]);
    child.kill("SIGKILL");
    await once(child, "exit");
    expect(listPending(directory)).toEqual([]);
    expect(fs.readdirSync(join(directory, "holds"))).toEqual([]);
  });
});

test("the frozen sample of audit-record-gate-state/1 opens whole", () => {
  const { directory, proxy } = setUp();
  fs.cpSync(fileURLToPath(new URL("fixtures/gate-state-1", import.meta.url)), directory, { recursive: true });
  fs.chmodSync(directory, 0o700);
  // Holding this lock stands in for the proxy that wrote the sample.
  const lock = tryLock(join(pathOf(directory, ".call"), ".."));
  onTestFinished(() => fs.closeSync(lock));

  const waiting = listPending(directory);
  expect(waiting.map(({ kind, tool }) => `${kind} ${tool}`)).toEqual(["call write", "change write"]);
  const decided = pathOf(directory, ".decision").replace(/decision$/, "call");
  expect(readDecision(decided)).toEqual({ how: "approved", approver: "alice" });

  const pins = proxy("first-use", "files");
  const tools = [tool("read", "Reads a file."), tool("write", "Writes a file."), tool("move", "Moves.")];
  expect(pins.observeTools(tools, WHOLE).found).toEqual([]);
  expect(statuses(pins, tools)).toEqual(["pinned", "changed", "new"]);
  expect(pins.observeInstructions("Use absolute paths.").verdict).toEqual({ status: "pinned" });
  decidePending(directory, waiting[1].id, APPROVE);
  expect(decisionsOf(pins)).toMatchObject([{ ...APPROVE, tool: "read" }, { ...DENY, tool: "move" }, APPROVE]);
});
