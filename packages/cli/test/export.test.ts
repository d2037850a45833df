import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { runMain } from "./run-cli.js";
import { edited, jsonl, makeRecords, manifestFor, purpose, workspace } from "./support/sample-trail.js";

const RECORDS = makeRecords(4, (position) => ({ extensions: purpose(`say "café", ${position}`) }));
const LINES = RECORDS.map((record) => JSON.stringify(record));

async function exported(trail, ...args) {
  const space = workspace();
  space.write("trail", trail);
  return { ...space, ...(await space.run("export", "trail", ...args)) };
}

describe("as JSON Lines", () => {
  test("joins files of any form in the order of their links, and keeps unprotected fields", async () => {
    const { write, run } = workspace();
    const records = RECORDS.with(0, { ...RECORDS[0], note: "kept" });
    write("b.gz", gzipSync(jsonl(records.slice(0, 2))));
    write(
      "a.json",
      Buffer.from(`\ufeff${JSON.stringify(records.slice(2), null, "\t").replaceAll("\n", "\r\n")}`, "utf16le"),
    );
    const { status, stdout, stderr } = await run("export", "a.json", "b.gz");
    expect([status, stderr]).toEqual([0, ""]);
    expect(
      stdout
        .trimEnd()
        .split("\n")
        .map((line) => JSON.parse(line)),
    ).toEqual(records);
  });

  test.each([
    ["an edit", jsonl(edited(RECORDS, 2)), "hash-mismatch"],
    ["a repeated key", jsonl(RECORDS).replace("{", '{"outcome":"denied",'), "duplicate-key"],
    ["a torn tail", jsonl(RECORDS).slice(0, -30), "torn-tail"],
    ["an unclosed array", `[${LINES.join(",\n")}\n`, "torn-tail"],
    ["a line of noise", `${LINES.toSpliced(2, 0, '{"\u001b[2J').join("\n")}\n`, "malformed"],
    ["bad UTF-8", Buffer.from(`${jsonl(RECORDS).replace(/é/g, "\xc3\xa9")}{"a":"\xff"}\n`, "latin1"), "malformed"],
  ])("fails on %s, and so does the export", async (_, trail, code) => {
    const { status, stdout, stderr, write, run } = await exported(trail);
    expect([status, stderr]).toEqual([1, expect.stringContaining(code)]);
    expect(stdout).not.toContain("\u001b");
    write("copy", stdout);
    expect(JSON.parse((await run("verify", "copy", "--json")).stdout).counts).toEqual({ [code]: 1 });
  });

  test.each([
    ["not-normalized", { principal_id: "alice " }],
    ["unprotected-field", { approved_by: "cfo" }],
  ])("warns that %s fails the export of one of our stores only with its manifest", async (code, edit) => {
    const { write, run } = workspace();
    expect((await run("init", "store")).status).toBe(0);
    write("store/000000000001.jsonl", RECORDS.with(1, { ...RECORDS[1], ...edit }));
    expect(await run("export", "store", "--out", "copy", "--manifest-out", "manifest")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(`will not fail on ${code}`),
    });
    expect((await run("verify", "copy")).status).toBe(0);
    expect((await run("verify", "copy", "--manifest", "manifest")).status).toBe(1);
  });

  test("says that a filtered export is no chain", async () => {
    expect(await exported(RECORDS, "--since", "2026-06-01T00:03Z")).toMatchObject({
      status: 0,
      stdout: jsonl(RECORDS.slice(2)),
      stderr: expect.stringContaining("not a chain"),
    });
  });

  test("--manifest-out copies the manifest, and refuses where there is none", async () => {
    const { status, stdout, write, run, path } = await exported(
      makeRecords(2, undefined, "sha512"),
      "--manifest-out",
      "copy",
    );
    expect([status, stdout]).toEqual([2, ""]);
    write("manifest", manifestFor("sha-512"));
    expect((await run("export", "trail", "--manifest", "manifest", "--manifest-out", "copy")).status).toBe(0);
    expect(readFileSync(path("copy"), "utf8")).toBe(manifestFor("sha-512"));
  });
});

describe("to a file", () => {
  test.each(["jsonl", "csv"])("writes the same %s as to a pipe, even from a terminal", async (format) => {
    const records = makeRecords(400, () => ({ tool_name: "a\u202eb" }));
    const { stdout, cwd, path } = await exported(records, "--format", format);
    const result = await runMain(["export", "trail", "--format", format, "--out", "copy"], { cwd, tty: true });
    expect(result).toEqual({ status: 0, stdout: "", stderr: "" });
    expect(readFileSync(path("copy"), "utf8")).toBe(stdout);
  });

  test("reads the default store when given no source, and never writes into it", async () => {
    const { write, run, path, cwd } = workspace();
    await run("init", "audit-record/trail");
    write("audit-record/trail/000000000001.jsonl", RECORDS);
    const exportTo = (file) => runMain(["export", "--out", file], { cwd, env: { XDG_STATE_HOME: cwd } });
    expect((await exportTo("copy")).status).toBe(0);
    expect(readFileSync(path("copy"), "utf8")).toBe(jsonl(RECORDS));
    expect((await exportTo("audit-record/trail/copy")).stderr).toContain("would be read as part of it");
  });

  test("writes a failing trail whole, and exits 1", async () => {
    const { status, path } = await exported(edited(RECORDS, 2), "--out", "copy");
    expect([status, readFileSync(path("copy"), "utf8")]).toEqual([1, jsonl(edited(RECORDS, 2))]);
  });

  test("keeps the old file, and leaves no other, if the trail cannot be read", async () => {
    const { write, run, path, cwd } = workspace();
    write("copy", "old");
    expect((await run("export", "absent", "--out", "copy")).status).toBe(2);
    expect([readdirSync(cwd), readFileSync(path("copy"), "utf8")]).toEqual([["copy"], "old"]);
  });

  test.each([
    ["one of the inputs", ["trail", "--out", "trail"]],
    ["seems to hold records", ["trail", "--out", "folder/older"]],
    ["would be read as part of it", ["folder", "--out", "folder/copy"]],
    ["a store's own files", ["trail", "--out", "folder/.store/synced"]],
    ["two names", ["trail", "--out", "copy", "--manifest-out", "./copy"]],
    ["no such file or directory", ["trail", "--out", "absent/copy"]],
  ])("refuses with %j", async (reason, args) => {
    const { write, run, path } = workspace();
    mkdirSync(path("folder/.store"), { recursive: true });
    for (const name of ["trail", "folder/older"]) write(name, RECORDS);
    expect(await run("export", ...args)).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining(reason) });
  });
});

describe("as CSV", () => {
  /** RFC 4180, for cells without line breaks. */
  function parse(csv) {
    const [header, ...rows] = csv
      .slice(1, -2)
      .split("\r\n")
      .map((line) =>
        [...`${line},`.matchAll(/(?:"((?:[^"]|"")*)"|([^",]*)),/gy)].map(
          ([, quoted, bare]) => bare ?? quoted.replaceAll('""', '"'),
        ),
      );
    for (const row of rows) expect(row).toHaveLength(header.length);
    return rows.map((row) => Object.fromEntries(row.map((cell, column) => [header[column], cell])));
  }

  test("has a byte order mark, a column for each field, and the rest of the protected data as JSON", async () => {
    const extensions = { "caller-governance": { purpose_declared: 'say "café", twice', flagged: true, later: "x" } };
    const records = makeRecords(2, () => ({ principal_id: "=1+1", extensions }));
    const { status, stdout } = await exported(records, "--format", "csv");
    expect([status, stdout[0]]).toEqual([0, "\ufeff"]);
    expect(parse(stdout)[1]).toMatchObject({
      record: "2",
      event_id: "e2",
      occurred_at: "2026-06-01T00:02:00.000Z",
      principal_id: "'=1+1",
      "caller-governance.purpose_declared": 'say "café", twice',
      "caller-governance.flagged": "true",
      "caller-governance.session_id": "",
      other_extension_data: '{"caller-governance":{"later":"x"}}',
      previous_hash: records[0].event_hash,
      event_hash: records[1].event_hash,
    });
  });

  test("fails on a broken trail, and has its header even with no rows", async () => {
    const { status, stdout } = await exported(edited(RECORDS, 2), "--format", "csv", "--outcome", "error");
    expect([status, stdout]).toEqual([1, expect.stringMatching(/^\ufeffrecord,event_id,.*,event_hash\r\n$/)]);
  });
});
