import { chmodSync, existsSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { Writable } from "node:stream";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { main } from "../dist/main.js";
import { parseLines, recordCalls, toolsIn } from "./support/following.js";
import { edited, jsonl, makeRecords, workspace } from "./support/sample-trail.js";

const RECORDS = makeRecords(6);

function setUp(source = "trail") {
  const space = workspace();
  const next = (...flags) => space.run("export", source, "--cursor", "cursor", ...flags);
  const cursor = () => JSON.parse(readFileSync(space.path("cursor"), "utf8"));
  const files = () => readdirSync(space.path(source)).filter((name) => name.endsWith(".jsonl"));
  return { ...space, next, cursor, files };
}

const FORMS = {
  "JSON Lines": jsonl,
  "a byte order mark and CRLF": (records) => `\ufeff${jsonl(records).replaceAll("\n", "\r\n")}`,
  "no last line feed": (records) => jsonl(records).trimEnd(),
  "one line": (records) => jsonl(records).replaceAll("\n", ""),
  "indented objects": (records) => records.map((record) => JSON.stringify(record, null, 2)).join("\n"),
  "an array": (records) => `[\n${records.map((record) => JSON.stringify(record)).join(",\n")}\n]`,
  "UTF-16": (records) => Buffer.from(`\ufeff${jsonl(records)}`, "utf16le"),
  gzip: (records) => gzipSync(jsonl(records)),
};

test.each(Object.keys(FORMS))("each run prints what is new in a file with %s", async (form) => {
  const { write, next } = setUp();
  for (const [from, to] of [
    [0, 2],
    [2, 2],
    [2, 5],
    [5, 6],
  ]) {
    write("trail", FORMS[form](RECORDS.slice(0, to)));
    const { status, stdout, stderr } = await next();
    expect([status, parseLines(stdout), stderr]).toEqual([0, RECORDS.slice(from, to), ""]);
  }
});

test("a trail of many batches is resumed at the right byte, and what came before is not read again", async () => {
  const { write, next, cursor } = setUp();
  const records = makeRecords(4002);
  write("trail", records.slice(0, 4000));
  expect((await next()).stdout).toBe(jsonl(records.slice(0, 4000)));
  const offset = jsonl(records.slice(0, 3999)).length;
  expect(cursor().place).toEqual({ line: 4000, file: "trail", offset });
  write("trail", `{${"x".repeat(offset - 2)}\n${jsonl(records.slice(3999))}`);
  expect(await next()).toMatchObject({ status: 0, stdout: jsonl(records.slice(4000)) });
});

test("a store is resumed across rotation, compression and archiving", async () => {
  const { path, write, next, files, cursor } = setUp();
  const record = (...tools) => recordCalls(path("trail"), tools, "--rotate-bytes", "1024");
  await record("a", "b", "c");
  expect(toolsIn((await next()).stdout)).toEqual(["a", "b", "c"]);
  await record("d", "e", "f", "g", "h");
  expect(files().length).toBeGreaterThan(2);
  const [oldest, second] = files().map((name) => `trail/${name}`);
  rmSync(path(oldest));
  write(`${second}.gz`, gzipSync(readFileSync(path(second))));
  rmSync(path(second));
  expect(toolsIn((await next()).stdout)).toEqual(["d", "e", "f", "g", "h"]);
  await record("i");
  expect(toolsIn((await next()).stdout)).toEqual(["i"]);
  expect(cursor().record).toBe(9);
});

test("records that were rotated away by another program are still printed", async () => {
  const { path, next, files } = setUp();
  await recordCalls(path("trail"), ["a"]);
  await next();
  await recordCalls(path("trail"), ["b"]);
  const file = path(`trail/${files()[0]}`);
  renameSync(file, `${file}.1`);
  expect(toolsIn((await next()).stdout)).toEqual(["b"]);
});

test("a store's stricter rules apply to what is new", async () => {
  const { path, write, next, files } = setUp();
  await recordCalls(path("trail"), ["a"]);
  await next();
  await recordCalls(path("trail"), ["b", "c"]);
  const file = `trail/${files()[0]}`;
  chmodSync(path(file), 0o600);
  write(file, readFileSync(path(file), "utf8").replace('"tool_name":"c"', '$&,"note":"x"'));
  const { status, stdout, stderr } = await next();
  expect([status, toolsIn(stdout)]).toEqual([1, ["b"]]);
  expect(stderr).toMatch(/unprotected-field/);
});

const [GOOD, REST] = [jsonl(RECORDS.slice(0, 3)), jsonl(RECORDS.slice(3))];
test.each([
  ["hash-mismatch", jsonl(edited(RECORDS, 4))],
  ["broken-link", GOOD + jsonl(RECORDS.slice(4))],
  ["chain-restart", GOOD + jsonl(makeRecords(1, () => ({ event_id: "other" })))],
  ["malformed", `${GOOD}\0\0\0${REST}`],
  ["malformed", `${GOOD}\0\0\0`],
  ["malformed", `${GOOD}{"event_id"}\n${REST}`],
])("output and cursor stop before %s, in every run", async (code, text) => {
  const { write, next, cursor } = setUp();
  write("trail", RECORDS.slice(0, 2));
  await next();
  write("trail", text);
  for (const stdout of [jsonl([RECORDS[2]]), ""]) {
    const result = await next();
    expect(result).toMatchObject({ status: 1, stdout, stderr: expect.stringContaining(code) });
    expect(result.stderr).toContain("trail:4");
    expect(cursor()).toMatchObject({ record: 3, hash: RECORDS[2].event_hash });
  }
});

test.each([
  ["cut", RECORDS.slice(0, 2), "head-not-found"],
  ["emptied", [], "head-not-found"],
  ["replaced", makeRecords(6, () => ({ principal_id: "mabel" })), "head-not-found"],
  ["archived past the cursor", RECORDS.slice(4), "head-not-found"],
  ["edited in the cursor's record", edited(RECORDS, 3), "hash-mismatch"],
])("a trail that was %s fails", async (_, records, code) => {
  const { write, next, cursor } = setUp();
  write("trail", GOOD);
  await next();
  write("trail", records);
  expect(await next()).toMatchObject({ status: 1, stdout: "", stderr: expect.stringContaining(code) });
  expect(cursor().record).toBe(3);
});

test("a new segment is printed, and one that comes before the cursor is never passed over", async () => {
  const { write, next } = setUp();
  const segment = (event_id) => jsonl(makeRecords(1, () => ({ event_id })));
  write("trail", GOOD);
  await next();
  write("trail", GOOD + segment("late"));
  expect(await next("--allow-segments")).toMatchObject({ status: 0, stdout: segment("late") });
  write("trail", segment("very early") + GOOD + segment("late"));
  expect((await next("--allow-segments")).status).toBe(1);
});

test("half a record waits until it is whole", async () => {
  const { write, next } = setUp();
  write("trail", GOOD + REST.slice(0, 50));
  expect(await next()).toMatchObject({
    status: 0,
    stdout: GOOD,
    stderr: expect.stringContaining("middle of a record"),
  });
  write("trail", GOOD + REST);
  expect(await next()).toMatchObject({ status: 0, stdout: REST });
});

test("a record that does not conform stops the run, unless only integrity counts", async () => {
  const { write, next } = setUp();
  const records = makeRecords(2, (position) => (position === 2 ? { outcome: "maybe" } : {}));
  write("trail", records);
  expect(await next()).toMatchObject({ status: 1, stdout: jsonl([records[0]]) });
  expect(await next("--integrity-only")).toMatchObject({ status: 0, stdout: jsonl([records[1]]) });
  expect(await next()).toMatchObject({ status: 0, stdout: "" });
});

test("the cursor passes what a filter leaves out, and follows --out", async () => {
  const { path, write, next, cursor } = setUp();
  const records = makeRecords(3, (position) => (position === 2 ? { outcome: "denied" } : {}));
  write("trail", records);
  expect(await next("--outcome", "denied", "--out", "new")).toMatchObject({ status: 0, stdout: "" });
  expect(readFileSync(path("new"), "utf8")).toBe(jsonl([records[1]]));
  expect(cursor().record).toBe(3);
});

test.each([
  ["EPIPE", 0],
  ["ENOSPC", 2],
])("the cursor stays when the output fails with %s", async (code, status) => {
  const { path, write } = setUp();
  write("trail", GOOD);
  const stdout = new Writable({ write: (_text, _encoding, done) => done(Object.assign(new Error(code), { code })) });
  const stderr = new Writable({ write: (_text, _encoding, done) => done() });
  expect(await main(["export", path("trail"), "--cursor", path("cursor")], { stdout, stderr })).toBe(status);
  expect(existsSync(path("cursor"))).toBe(false);
});

test("the frozen cursor of version 1 still opens", async () => {
  const trail = fileURLToPath(new URL("../../../examples/trails/intact.jsonl", import.meta.url));
  const { write, next } = setUp(trail);
  write("cursor", readFileSync(new URL("frozen/cursor-1.txt", import.meta.url)));
  expect(parseLines((await next()).stdout)).toEqual(parseLines(readFileSync(trail, "utf8")).slice(2));
});

test.each([
  ["notes", /cursor is not a cursor/],
  ['{"format":"audit-record-cursor/2"}', /Upgrade/],
  ['{"format":"audit-record-cursor/1","record":0}', /damaged cursor: "record"/],
  [GOOD, /seems to hold records/],
])("a file that is no cursor is refused and kept: %#", async (text, message) => {
  const { path, write, next } = setUp();
  write("trail", GOOD);
  write("cursor", text);
  expect(await next()).toMatchObject({ status: 2, stdout: "", stderr: expect.stringMatching(message) });
  expect(readFileSync(path("cursor"), "utf8")).toBe(text);
});

test.each([
  [["-", "--follow"], /only once/],
  [["trail", "--follow", "--out", "x"], /cannot be used with/],
  [["trail", "--cursor", "x", "--any-order"], /cannot be used with/],
  [["trail", "--cursor", "x", "--out", "x"], /two names/],
  [["absent", "--cursor", "x"], /Cannot read absent/],
])("export %j is refused", async (args, message) => {
  const { write, run } = setUp();
  write("trail", GOOD);
  expect(await run("export", ...args)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
});
