import { appendFileSync, mkdirSync, readdirSync, readFileSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { call, rowsSoFar, startProxy, until } from "./proxy/support.js";
import { runCli } from "./run-cli.js";
import { chain, jsonl, workspace } from "./support/sample-trail.js";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const FILESYSTEM = here("../node_modules/@modelcontextprotocol/server-filesystem/dist/index.js");
const MANUAL = readFileSync(here("../../../docs/incidents.md"), "utf8");
// The server notes its process id, so that the test can kill it behind the proxy's back.
const NOTE_PID = `data:text/javascript,import { writeFileSync } from "node:fs"; writeFileSync("pid", String(process.pid));`;

test("after real sessions, the manual's commands answer its six questions, and one person can be erased", async () => {
  const { cwd, path, run, keygen } = workspace();
  mkdirSync(path("notes"));
  const plan = join(realpathSync(path("notes")), "plan.txt");
  writeFileSync(plan, "the old plan");

  async function session(principal, args) {
    const flags = ["--store", "trail", "--journal", "journal", "--evidence", "evidence", "--pseudonyms"];
    const server = [process.execPath, "--import", NOTE_PID, FILESYSTEM, "notes"];
    const proxy = startProxy([...flags, "--principal", principal, "--server", "files"], server, { cwd });
    const params = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "host", version: "1" } };
    const results = () => rowsSoFar(path("trail")).filter((row) => row.event_type === "call_result").length;
    const before = results();
    proxy.send({ jsonrpc: "2.0", id: 0, method: "initialize", params });
    await until(() => proxy.stdout.includes("serverInfo"));
    proxy.send({ jsonrpc: "2.0", method: "notifications/initialized" }, call(1, "write_file", { arguments: args }));
    await until(() => results() > before);
    return proxy;
  }
  await (await session("annabel", { path: plan, content: "sell everything" })).end();
  const crashing = await session("bob", { path: path("outside.txt"), content: "not allowed there" });
  process.kill(Number(readFileSync(path("pid"), "utf8")), "SIGKILL");
  await crashing.closed;
  const killed = await session("carol", { path: join(plan, "../other.txt"), content: "hello" });
  killed.child.kill("SIGKILL");
  await killed.closed;
  expect(readFileSync(plan, "utf8")).toBe("sell everything");

  const [sent, answered] = rowsSoFar(path("trail")).filter((row) => row.tool_name === "write_file");
  async function ask(question) {
    const command = MANUAL.split(`| ${question} | \`audit-record `)[1].split("`")[0];
    const { status, stdout } = await run(
      ...command.replace(/\S+T14:02Z/, `${sent.occurred_at.slice(0, 16)}Z`).split(" "),
    );
    expect(status).toBe(0);
    const [heading, ...rows] = stdout
      .trimEnd()
      .split("\n")
      .map((line) => line.split(/ {2,}/));
    return (column) => rows.map((row) => row[heading.indexOf(column)]);
  }
  expect((await ask("Which file was overwritten?"))("ARGUMENTS")[0]).toContain(JSON.stringify(plan));
  expect(JSON.parse((await ask("With what?"))("ARGUMENTS")[0]).content).toBe("sell everything");
  expect((await ask("For whom?"))("PRINCIPAL")).toEqual(["annabel", "bob", "carol"]);
  expect((await ask("Did it succeed?"))("RESULT")).toEqual(["returned", "tool_error", "returned"]);
  const took = Date.parse(answered.occurred_at) - Date.parse(sent.occurred_at);
  expect((await ask("How long did it take?"))("TOOK")[0]).toBe(
    took < 1000 ? `${took} ms` : `${(took / 1000).toFixed(1)} s`,
  );
  expect((await ask("Which sessions died?"))("ENDED")).toEqual(["signal SIGKILL", "not closed"]);

  const asJson = (name) => run("calls", "trail", "--json", "--evidence", "evidence", "--principal", name);
  expect(JSON.parse((await asJson("annabel")).stdout).arguments).toEqual({ path: plan, content: "sell everything" });

  const key = await keygen();
  await run("checkpoint", "trail", "--signing-key", "key", "--first", "--out", "before");
  expect((await run("evidence", "erase", "trail", "--evidence", "evidence", "--principal", "annabel")).status).toBe(0);
  const filesWith = (pattern) =>
    readdirSync(cwd, { recursive: true })
      .map(path)
      .filter((file) => statSync(file).isFile() && pattern.test(file + readFileSync(file, "latin1")));
  expect(filesWith(/annabel|sell everything/)).toEqual([path("notes/plan.txt")]);
  expect((await run("verify", "trail", "--checkpoint", "before", "--key", key, "--evidence", "evidence")).status).toBe(
    0,
  );
  const after = await ask("For whom?");
  expect([after("PRINCIPAL"), after("ARGUMENTS")[0]]).toEqual([[sent.principal_id, "bob", "carol"], "(erased)"]);

  const [payload] = filesWith(/not allowed there/);
  writeFileSync(payload, readFileSync(payload, "latin1").replace("not allowed", "all is fine"), "latin1");
  const { status, stdout } = await asJson("bob");
  expect([status, JSON.parse(stdout)]).toMatchObject([1, { arguments_state: "mismatch", arguments: null }]);
});

test("60,000 calls that are never answered, in sessions that never close, are read in a small heap", () => {
  const { path, cwd } = workspace();
  const fields = (position) => ({
    event_id: `019b0000-0000-7000-8000-${String(position).padStart(12, "0")}`,
    extensions: {
      "caller-governance": { purpose_declared: "x".repeat(1500), session_id: `session-number-${position}` },
    },
  });
  let batch = [];
  for (const record of chain(60_000, fields)) {
    if (batch.push(record) < 10_000) continue;
    appendFileSync(path("trail"), jsonl(batch));
    batch = [];
  }
  const env = { ...process.env, NODE_OPTIONS: "--max-old-space-size=80" };
  for (const command of ["calls", "sessions"]) {
    const { status, stdout, stderr } = runCli([command, "trail", "--json"], { cwd, env });
    expect([status, stdout.split("\n").length - 1]).toEqual([0, 60_000]);
    expect(stderr).toContain(`too many ${command} were open at once`);
  }
});
