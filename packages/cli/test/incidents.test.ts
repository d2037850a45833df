import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { INCIDENT, incidentRecords } from "./support/incident-trail.js";
import { edited, makeRecords, workspace } from "./support/sample-trail.js";

async function view(command, records, ...args) {
  const { write, run } = workspace();
  write("trail", records);
  const result = await run(command, "trail", ...args);
  const lines = result.stdout.split("\n").slice(0, -1);
  return { ...result, lines, rows: args.includes("--json") ? lines.map((line) => JSON.parse(line)) : [] };
}

describe("calls", () => {
  test("joins each call with its decision and its result, by id", async () => {
    const { status, rows, stderr } = await view("calls", INCIDENT, "--json");
    expect(status).toBe(0);
    expect(rows.map((row) => [row.event_id, row.server, row.outcome, row.result, row.duration_ms])).toEqual([
      ["slow", "files", "allowed", "returned", 61_000],
      ["quick", "files", "allowed", "tool_error", 250],
      ["read", "files", "allowed", "returned", 5],
      ["refused", "files", "denied", null, null],
      ["approved", "files", "allowed", "returned", 9500],
      ["expired", "files", "denied", null, null],
      ["watched", "files", "allowed", "returned", 1],
      ["crash", "crm", "allowed", "unanswered", 40],
      ["late", "mail", "allowed", null, null],
    ]);
    expect(rows[2]).toMatchObject({ tool_name: null, sources: ["file:///a.txt"] });
    expect(rows[3]).toMatchObject({ reason: "denied_by_rule", held: false });
    expect(rows[4]).toMatchObject({ held: true, held_ms: 9000, approver: "carol", principal_id: "ann" });
    expect(rows[5]).toMatchObject({ held: true, reason: "hold_expired", approver: null });
    expect(rows[6]).toMatchObject({ flagged: true, drift: "confirmed", reason: "tool_changed" });
    expect(stderr).toBe("Note: the trail also has 1 policy_evaluation record of a changed or unpinned tool.\n");
  });

  test.each([
    [["--failed"], "quick refused expired crash"],
    [["--server", "crm", "--server", "mail"], "crash late"],
    [["--session", "s2"], "crash"],
    [["--outcome", "denied"], "refused expired"],
    [["--until", "2026-06-01T14:00Z"], "late"],
    [["--principal", "bob", "--tool", "export"], "crash"],
  ])("%j keeps %s", async (flags, ids) => {
    const { rows } = await view("calls", INCIDENT, "--json", ...flags);
    expect(rows.map((row) => row.event_id).join(" ")).toBe(ids);
  });

  test("a filter by time keeps a result that comes after the period", async () => {
    const { rows } = await view("calls", INCIDENT, "--json", "--during", "2026-06-01T14:02:01Z");
    expect(rows).toMatchObject([{ event_id: "slow", result: "returned" }]);
  });

  test("the table words what a gate did", async () => {
    const { lines } = await view("calls", INCIDENT);
    expect(lines[5]).toMatch(
      /ann +files +move_file +allowed +returned +9\.5 s +approved +held 9\.0 s, approved by carol$/,
    );
    expect(lines[4]).toMatch(/denied +not run +- +refused +denied_by_rule$/);
  });

  test("another producer's calls have no result, and a dotted id does not make a call a follow-up", async () => {
    const records = makeRecords(2, (position) => ({ event_id: ["a", "a.1"][position - 1] }));
    expect((await view("calls", records, "--json")).rows).toMatchObject(
      Array(2).fill({ server: null, result: null, duration_ms: null }),
    );
    expect((await view("calls", records, "--failed")).stderr).toContain("left out 2 calls with no result");
  });

  test("a second result does not replace the first, and one with no call is reported", async () => {
    const result = (id, output_disposition) => [id, 1, "call_result", { output_disposition }];
    const records = incidentRecords([
      ["a", 0, "tool_call"],
      result("a.1", "tool_error"),
      result("a.2", "returned"),
      result("b.1", "returned"),
    ]);
    const { rows, stderr } = await view("calls", records, "--json");
    expect(rows).toMatchObject([{ result: "tool_error" }]);
    expect(stderr).toContain("left out 2 records of a result or decision");
  });
});

test("sessions shows how each ended, and a filter keeps a session whole", async () => {
  const summary = async (...flags) =>
    (await view("sessions", INCIDENT, "--json", ...flags)).rows.map((row) => [
      row.session_id,
      row.server,
      row.calls,
      row.failed_calls,
      row.ended,
    ]);
  const all = [
    ["s1", "files", 7, 3, "exit 0"],
    ["s2", "crm", 1, 1, "signal SIGSEGV"],
    ["s3", "mail", 1, 0, null],
  ];
  expect(await summary()).toEqual(all);
  expect(await summary("--failed")).toEqual(all.slice(1));
  expect(await summary("--during", "2026-06-01T14:02:01Z")).toEqual(all.slice(0, 1));
});

describe.each(["calls", "sessions"])("%s", (command) => {
  test("fails on an edited result, and marks the row that it belongs to", async () => {
    const { status, lines, stderr } = await view(command, edited(INCIDENT, 4));
    expect(status).toBe(1);
    expect(lines.filter((line) => line.startsWith("!"))).toHaveLength(1);
    expect(stderr).toMatch(/hash-mismatch.*Do not rely on this output/s);
  });

  test.each([[[]], [["--json"]]])("keeps record text from steering a terminal, with %j", async (flags) => {
    const records = incidentRecords([["a", 0, "tool_call", { principal_id: "ann\u202e" }]]);
    expect((await view(command, records, ...flags)).stdout).toContain("ann\\u202e");
  });
});

test("the page names its trail, counts calls, and lists what went wrong", async () => {
  const { write, run, path } = workspace();
  write("monday", INCIDENT);
  await run("verify", "monday", "--html", "page");
  const text = readFileSync(path("page"), "utf8").replace(/(?:<[^>]*>|\s)+/g, " ");
  expect(text).toContain("Audit trail report monday");
  expect(text).toContain("Calls 9 Failed calls 2 Refused calls 2 Sessions 3 Crashed sessions 1 Unclosed sessions 1");
  expect(text).toMatch(/Crashed sessions: 1 .* bob crm s2 1 signal SIGSEGV Unclosed sessions: 1 .* mail s3 1 Refused/);
  expect(text).toContain("move_file allowed held 9.0 s, approved by carol");
  expect(text).toMatch(/Changed or unpinned tools: 1 .* files edit_file confirmed, high release/);
  expect(text).toMatch(/Server Calls files 7 /);
});
