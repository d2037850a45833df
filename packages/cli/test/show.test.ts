import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { expect, test } from "vitest";
import { startCli } from "./run-cli.js";
import { edited, jsonl, makeRecords, purpose, workspace } from "./support/sample-trail.js";

const VARIED = makeRecords(
  4,
  (position) =>
    [
      {},
      { principal_id: "rené", tool_name: "export", outcome: "denied" },
      { principal_id: "経理部", event_type: "session_start", tool_name: null, occurred_at: "2026-06-01T23:59:59.999Z" },
      { outcome: "denied", occurred_at: "2026-06-02T00:00:00.000Z" },
    ][position - 1],
);

function show(trail, ...args) {
  const { write, run } = workspace();
  write("trail", trail);
  return run("show", "trail", ...args);
}

test("columns line up, wide characters included", async () => {
  expect(await show(VARIED, "--field", "purpose_declared")).toEqual({
    status: 0,
    stderr: "",
    stdout: `\
#  TIME                      PRINCIPAL  EVENT          TOOL    OUTCOME  EVENT ID  PURPOSE_DECLARED
1  2026-06-01T00:01:00.000Z  alice      tool_call      search  allowed  e1        month end
2  2026-06-01T00:02:00.000Z  rené       tool_call      export  denied   e2        month end
3  2026-06-01T23:59:59.999Z  経理部     session_start  -       allowed  e3        month end
4  2026-06-02T00:00:00.000Z  alice      tool_call      search  denied   e4        month end
`,
  });
});

test.each([
  [["--principal", "rene\u0301"], "2"],
  [["--tool", "export", "--tool", "search"], "124"],
  [["--outcome", "denied", "--principal", "alice"], "4"],
  [["--event-type", "session_start"], "3"],
  [["--until", "2026-06-01"], "123"],
  [["--since", "2026-06-01T02:02+02:00", "--until", "2026-06-01T23:59:59.999Z"], "23"],
  [["--principal", "ali"], ""],
])("%j shows the records %j", async (filters, expected) => {
  const { status, stdout } = await show(VARIED, ...filters);
  expect([status, stdout.match(/^\d/gm)?.join("") ?? ""]).toEqual([0, expected]);
});

test("filters and cells use normalised, protected values only", async () => {
  const trail = VARIED.with(0, { ...VARIED[0], principal_id: " alice ", note: "unprotected" });
  expect((await show(trail, "--principal", "alice")).stdout.split("\n")[1]).toMatch(/^1 {2}\S+ {2}alice .* e1$/);
});

test.each([
  ["--outcome", "refused"],
  ["--since", "01/02/2026"],
  ["--during", "2026-06-01T09:30"],
  ["--field", "no_such_field"],
  ["--since", "2026-06-02", "--until", "2026-06-01"],
])("%s %s is a usage error", async (...args) => {
  expect(await show(VARIED, ...args)).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining(args[1]) });
});

test("a whole minute is easy to ask for, and a bound that cuts it short says so", async () => {
  const minute = "2026-06-01T23:59Z";
  const rows = ({ stdout }) => stdout.match(/^\d/gm);
  const cutShort = await show(VARIED, "--since", minute, "--until", minute);
  expect(rows(cutShort)).toBeNull();
  expect(cutShort.stderr).toMatch(/leaves out 1 record.*--until 2026-06-01T23:59:59.999Z, or --during/);
  expect(rows(await show(VARIED, "--during", minute))).toEqual(["3"]);
  expect(rows(await show(VARIED, "--during", "2026-06-02"))).toEqual(["4"]);
  expect((await show(VARIED, "--until", "2026-06-01T23:59:00Z")).stderr).toBe("");
  expect((await show(VARIED, "--during", minute, "--since", minute)).status).toBe(2);
});

test.each(["show", "export"])("%s says when records are missing from its output, pass or fail", async (command) => {
  const { write, run, path } = workspace();
  const records = makeRecords(2, (position) => (position === 1 ? { event_type: "audit_gap", outcome: "error" } : {}));
  mkdirSync(path("folder/older"), { recursive: true });
  write("folder/older/trail", VARIED);
  for (const [trail, status] of [
    [records, 0],
    [edited(records, 2), 1],
  ]) {
    write("folder/trail", trail);
    const stderr = expect.stringMatching(/unread-file at folder\/older.*was not read.*lost some events/s);
    expect(await run(command, "folder")).toMatchObject({ status, stderr });
  }
});

test("a broken trail is shown, marked and failed, even if the filter hides the break", async () => {
  const warning = expect.stringMatching(/hash-mismatch.*Do not rely/s);
  expect(await show(edited(VARIED, 2))).toEqual({
    status: 1,
    stdout: expect.stringMatching(/^!2 .*edited/m),
    stderr: warning,
  });
  expect(await show(edited(VARIED, 2), "--principal", "alice")).toMatchObject({ status: 1, stderr: warning });
});

test("a long value is cut visibly, unless --wide", async () => {
  const trail = makeRecords(1, () => ({ tool_name: "x".repeat(200) }));
  expect((await show(trail)).stdout).toContain(` ${"x".repeat(63)}… `);
  expect((await show(trail, "--wide")).stdout).toContain("x".repeat(200));
});

test.each([[["show", "--field", "purpose_declared"]], [["export", "--format", "csv"]]])(
  "%j prints no control or direction-changing character raw",
  async (command) => {
    const { write, run } = workspace();
    const texts = [
      "\u202egnp.exe",
      "\u2066a\u2069\u200f\u061c",
      "a\u2028b",
      "\u009b2J",
      "\u001b]0;title\u0007",
      "a\u007f",
    ];
    const records = makeRecords(texts.length, (position) => {
      const text = texts[position - 1];
      return { event_id: text, principal_id: text, tool_name: text, extensions: { ...purpose(text), [text]: {} } };
    });
    write("trail", `${jsonl(records)}{"\u001b[2J\n`);
    const { stdout, stderr } = await run(...command, "trail");
    expect(stdout).toContain("\\u202egnp.exe");
    expect((stdout + stderr).replace(/^\ufeff|\r?\n/g, "")).not.toMatch(/[\p{Cc}\p{Cf}\p{Zl}]/u);
  },
);

test.each([
  [["show"], 0],
  [["export"], 0],
  [["export", "--format", "csv"], 0],
  [["export"], 1],
])("%j ends on a closed pipe with status %i, quietly unless it printed a fault", async (command, status) => {
  const { write, cwd } = workspace();
  const records = makeRecords(12_000);
  write("trail", status === 0 ? records : edited(records, 2));
  const child = startCli([...command, "trail"], { cwd });
  child.stdout.once("data", () => child.stdout.destroy());
  const [[code], stderr] = await Promise.all([once(child, "exit"), child.stderr.toArray()]);
  expect([code, stderr.join("")]).toEqual([status, status === 0 ? "" : expect.stringContaining("hash-mismatch")]);
});
