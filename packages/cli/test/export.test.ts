import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { csvCell } from "../../report/src/records/csv.js";
import { jsonlFormat } from "../../report/src/records/jsonl.js";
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

  test("gives a pipe the stored text, and a terminal the same JSON with nothing invisible", () => {
    const seen = { text: '{"a":\t"\u202e"}', findings: [] };
    expect(jsonlFormat(false).add(seen)).toBe(`${seen.text}\n`);
    expect(jsonlFormat(true).add(seen)).toBe('{"a": "\\u202e"}\n');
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

  test.each([
    ["=A1", "'=A1"],
    ["+1", "'+1"],
    ["-1", "'-1"],
    ["@SUM(A1)", "'@SUM(A1)"],
    ["＝A1", "'＝A1"],
    ["\u00a0=A1", "'\u00a0=A1"],
    ["\t=A1", "\\u0009=A1"],
    ['"=A1', `"'""=A1"`],
    ["a;=A1", `"a;'=A1"`],
    ["a-b=c", "a-b=c"],
  ])("the value %j is the cell %j", (value, cell) => {
    expect(csvCell(value)).toBe(cell);
  });

  test("a cell stays within Excel's limit", () => {
    expect(csvCell("x".repeat(40_000))).toBe(`${"x".repeat(32_766)}…`);
  });
});
