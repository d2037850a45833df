import { linkSync, mkdirSync, symlinkSync, truncateSync } from "node:fs";
import { basename, join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { brief, chainOf, extensions, jsonLines, MANIFEST } from "../../chain/test/support/trail.js";
import { verifyEach } from "../dist/index.js";
import { directoryOf, sourceOf, verify } from "./support.js";

const records = chainOf(4);
const [start, rest] = [jsonLines(records.slice(0, 2)), jsonLines(records.slice(2))];
const unread = ({ findings }) =>
  findings.filter(({ code }) => code === "unread-file").map(({ file }) => basename(file));

describe("what lies beside a trail", () => {
  test("is skipped with a warning if it holds no records, and clutter in silence", async () => {
    const directory = directoryOf({
      "trail.jsonl": start + rest,
      SHA256SUMS: `${"0".repeat(64)}  trail.jsonl\n`,
      "roots.jsonl": '{"size":"3"}\n',
      "people.csv": "name,team,site\nalice,ops,berlin\n",
      "letter.pdf": Buffer.from("%PDF-1.7\n\0\xff\xfe", "latin1"),
      "notes.txt.gz": gzipSync("Handed over on Monday.\n"),
      "desktop.ini": "[.ShellClassInfo]",
      "Thumbs.db": "\0",
      "__MACOSX/._trail.jsonl": "\0",
      "lost+found/x": "",
    });
    symlinkSync("gone.jsonl", join(directory, "older.jsonl"));
    const report = await verify([directory]);
    expect(report).toMatchObject({ ok: true, records: 4 });
    expect(unread(report)).toEqual([
      "SHA256SUMS",
      "letter.pdf",
      "notes.txt.gz",
      "older.jsonl",
      "people.csv",
      "roots.jsonl",
    ]);
    expect((await verify([directory], { strict: true })).ok).toBe(false);
  });

  test("needs no warning if the caller has another use for it, but records are read even then", async () => {
    const directory = directoryOf({ "a.jsonl": start, "b.jsonl": rest, latest: "example.org/x\n4\n" });
    const otherFiles = ["latest", "b.jsonl"].map((name) => join(directory, name));
    for (const sources of [[directory], [join(directory, "a.jsonl"), ...otherFiles]]) {
      expect(await verify(sources, { otherFiles, strict: true })).toMatchObject({ ok: true, records: 4 });
    }
  });

  test.each([
    [
      "spells its keys with escapes",
      "b",
      rest.replaceAll("_hash", "\\u005fhash").replace("alice", "eve"),
      "hash-mismatch",
    ],
    ["has lost its hashes", "b", rest.replaceAll(/,"event_hash":"\w+"/g, ""), "incomplete-record"],
    ["has its first record far in", "b", `${"x".repeat(80_000)}\n${rest}`, "malformed"],
    ["is in UTF-16", "b", Buffer.from(`\ufeff${rest.replace("alice", "eve")}`, "utf16le"), "hash-mismatch"],
    ["was filled with NUL bytes by a crash", "b.jsonl", "\0".repeat(4096), "malformed"],
    ["has the name of a store's file", "000000000002.jsonl", "nothing\n", "malformed"],
  ])("is read if it %s", async (_, name, content, code) => {
    const report = await verify([directoryOf({ "a.jsonl": start, [name]: content })]);
    expect(report.consistent).toBe(false);
    expect(report.counts).toHaveProperty(code);
  });

  test.each([
    ["rest.csv", "event_hash,event_id,outcome\nab,e3,allowed\n", "CSV"],
    ["rest.zst", Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 1]), "zstd"],
    ["rest.yaml", "- event_hash: ab\n", "may or may not"],
  ])("gives no verdict if it may hold records that cannot be read: %s", async (name, content, cause) => {
    await expect(verify([directoryOf({ "a.jsonl": start, [name]: content })])).rejects.toMatchObject({
      code: "unreadable-input",
      message: expect.stringMatching(`${name}.*${cause}`),
    });
  });

  test("is refused quickly if it is a huge manifest", async () => {
    for (const side of [{}, { ".store/lock": "" }]) {
      const directory = directoryOf({ "a.jsonl": start, "manifest.json": '{"a":"', ...side });
      truncateSync(join(directory, "manifest.json"), 2 ** 32);
      await expect(verify([directory])).rejects.toThrow(/manifest.json.*limit of 1 MiB/);
    }
  });
});

test("a file is read once, by however many names it is reached", async () => {
  const directory = directoryOf({ "2026-06.jsonl": start, "2026-07.jsonl": rest });
  const [june, july] = ["2026-06.jsonl", "2026-07.jsonl"].map((name) => join(directory, name));
  symlinkSync("2026-07.jsonl", join(directory, "0-current"));
  linkSync(july, join(directory, "latest"));
  symlinkSync(".", join(directory, "here"));
  for (const sources of [[directory], [june, directory, june], [`${directory}/`, directory, july]]) {
    for (const recursive of [false, true]) {
      expect(await verify(sources, { strict: true, recursive })).toMatchObject({ ok: true, files: [june, july] });
    }
  }
});

test("a manifest's path is refused where its text is needed", async () => {
  await expect(verify([sourceOf(start)], { manifestFile: "manifest.json" })).rejects.toThrow(/manifest's text/);
});

test("a store's file is held to the store's rules when it is named alone, or through a link", async () => {
  const store = directoryOf({ ".store/lock": "", "000000000001.jsonl": start.replace("{", '{"approved_by":"cfo",') });
  const [file, links] = [join(store, "000000000001.jsonl"), directoryOf({})];
  symlinkSync(file, join(links, basename(file)));
  for (const source of [file, links]) expect((await verify([source])).consistent).toBe(false);
});

describe("subdirectories", () => {
  test("are reported unless they are read, and an edit in one is found when they are", async () => {
    const directory = directoryOf({ "a.jsonl": start, "later/deep/b.jsonl": rest.replace("alice", "eve") });
    expect(unread(await verify([directory]))).toEqual(["later"]);
    expect(brief(await verify([directory], { recursive: true }))).toEqual(["hash-mismatch@1"]);
  });

  test("are not reported when another source names them", async () => {
    const directory = directoryOf({ "a.jsonl": start, "later/b.jsonl": rest });
    const sources = [directory, join(directory, "later")];
    for (const order of [sources, sources.toReversed()]) expect((await verify(order)).findings).toEqual([]);
  });

  test("that hold all the records give no verdict, even where an empty trail is allowed", async () => {
    const directory = directoryOf({ README: "Dated folders.", "empty.log": "", "2026/06/a.jsonl": start });
    await expect(verify([directory], { allowEmpty: true })).rejects.toMatchObject({
      code: "records-in-subdirectories",
    });
    expect(await verify([directory], { recursive: true })).toMatchObject({ ok: true, records: 2 });
  });
});

describe("a snapshot of a store of one's own", () => {
  const snapshotOf = (lines, more) => ({ sources: [sourceOf(jsonLines(lines))], close: async () => {}, ...more });
  const added = records.with(1, { ...records[1], approved_by: "cfo" });

  test("is held to a store's rules only if it says that it is verbatim", async () => {
    expect(await verify([snapshotOf(added)])).toMatchObject({ ok: true, counts: { "unprotected-field": 1 } });
    expect(await verify([snapshotOf(added, { verbatim: true })])).toMatchObject({
      consistent: false,
      conforming: true,
    });
  });

  test("brings its manifest", async () => {
    const manifest = JSON.stringify({ ...MANIFEST, chain_algorithm: "sha-512" });
    const report = await verify([snapshotOf(chainOf(2, { algorithm: "sha512" }), { manifest })]);
    expect(report).toMatchObject({ ok: true, algorithm: "sha-512" });
  });

  test("fails on an added field, however many notes about another source came first", async () => {
    const foreign = sourceOf(jsonLines(chainOf(Array(150).fill({ column: "x" }), { prefix: "f", from: -200 })));
    const report = await verify([foreign, snapshotOf(added, { verbatim: true })], { allowSegments: true });
    expect(report).toMatchObject({ consistent: false, counts: { "unprotected-field": 151 } });
    expect(report.findings.filter(({ severity }) => severity === "error")).toMatchObject([{ event_id: "e2" }]);
  });

  test("must be awaited", async () => {
    await expect(verify([Promise.resolve(snapshotOf(records))])).rejects.toMatchObject({ code: "invalid-option" });
  });
});

describe("verifyEach", () => {
  test("gives each subdirectory and file a verdict of its own, and goes on past one that cannot be read", async () => {
    const fleet = directoryOf({
      "berlin/a.jsonl": start,
      "berlin/b.jsonl": rest,
      "lima/a.jsonl": rest,
      "oslo.jsonl": start,
      "rome/a.jsonl.gz": gzipSync(start).subarray(0, 30),
      "README.txt": "One folder a machine.",
    });
    mkdirSync(join(fleet, "wiped"));
    const { ok, trails } = await verifyEach([fleet], { extensions });
    expect(ok).toBe(false);
    expect(trails).toMatchObject([
      { name: "berlin", ok: true, records: 4 },
      { name: "lima", ok: false, counts: { "missing-start": 1 } },
      { name: "oslo.jsonl", ok: true, records: 2 },
      { name: "rome", ok: false, error: expect.stringContaining("gzip") },
      { name: "wiped", ok: false, counts: { "empty-trail": 1 } },
    ]);
  });

  test("passes over no file in silence", async () => {
    const ruined = await verifyEach([directoryOf({ "a.jsonl": start, "b.jsonl": "wiped\n" })], { extensions });
    expect(ruined).toMatchObject({ ok: false, trails: [{ ok: true }, { name: "b.jsonl", ok: false }] });
    const fleet = directoryOf({ "a.jsonl": start, b: "wiped\n" });
    for (const strict of [false, true]) {
      const result = await verifyEach([fleet], { extensions, strict });
      expect([result.ok, unread(result)]).toEqual([!strict, ["b"]]);
    }
  });

  test("never passes nothing, nor drops a head", async () => {
    await expect(verifyEach([directoryOf({ README: "x" })], { extensions })).rejects.toThrow(/no trail/);
    await expect(verifyEach([], { extensions })).rejects.toMatchObject({ code: "invalid-option" });
    const options = { extensions, head: records[1].event_hash };
    await expect(verifyEach([sourceOf(start)], options)).rejects.toMatchObject({ code: "invalid-option" });
  });
});
