import { execFileSync } from "node:child_process";
import {
  chmodSync,
  copyFileSync,
  cpSync,
  readFileSync,
  renameSync,
  rmSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { directoryStore, snapshotDirectory } from "../src/index.js";
import {
  checkChain,
  event,
  filesOf,
  linesOf,
  newDirectory,
  numbered,
  purposeOf,
  recordAll,
  recorderFor,
  verifySnapshot,
} from "./support/events.js";
import { interceptFiles, systemError } from "./support/file-faults.js";

const GAP = expect.stringMatching(/^lost=1 from=\S+ to=\S+ cause=vanished-records$/);
const verify = async (directory) => verifySnapshot(await snapshotDirectory(directory));
const firstFile = (directory) => join(directory, "000000000001.jsonl");
const addedTo = (directory, count) =>
  readFileSync(filesOf(directory).at(-1), "utf8").trimEnd().split("\n").slice(-count);

async function writerOf(directory, purposes, options) {
  const recorder = recorderFor(directoryStore(directory, options));
  await Promise.all(purposes.map((purpose) => recorder.record(event(purpose)).durable()));
  return recorder;
}

const CUTS = {
  emptied: (path) => truncateSync(path),
  "cut after a line": (path) => truncateSync(path, readFileSync(path).indexOf("\n") + 1),
  "cut within an earlier line": (path) => truncateSync(path, readFileSync(path).indexOf("\n") + 100),
  "replaced by a FIFO": (path) => [rmSync(path), execFileSync("mkfifo", [path])],
};
const ROTATIONS = {
  create: (path) => [renameSync(path, `${path}.1`), writeFileSync(path, "")],
  copytruncate: (path) => [copyFileSync(path, `${path}.1`), truncateSync(path)],
};

describe.each(["under a writer", "between runs"])("%s", (when) => {
  /** Records four events, changes the file, and records one more. The chain must go on from the fourth, with a gap. */
  async function recordAround(change) {
    const directory = newDirectory();
    const first = await writerOf(directory, numbered(4));
    const before = linesOf(directory);
    change(firstFile(directory));
    const next = when === "under a writer" ? first : recorderFor(directoryStore(directory));
    await next.record(event("more")).durable();
    await next.record(event("again")).durable();
    const purposes = checkChain([...before, ...addedTo(directory, 3)]).map(purposeOf);
    expect(purposes).toEqual([...numbered(4), GAP, "more", "again"]);
    expect(next.errors.map(({ code }) => code)).toContain("vanished-records");
    return directory;
  }

  test.each(Object.keys(CUTS))("a current file that is %s is reported, and the trail fails", async (name) => {
    expect(await verify(await recordAround(CUTS[name]))).toMatchObject({ ok: false });
  });

  test.each(Object.keys(ROTATIONS))("after logrotate's %s, the trail is whole only with the copy", async (name) => {
    const directory = await recordAround(ROTATIONS[name]);
    expect(await verify(directory)).toMatchObject({ ok: true, records: 7, counts: { "recorded-gap": 1 } });
    rmSync(`${firstFile(directory)}.1`);
    expect(await verify(directory)).toMatchObject({ ok: false });
  });

  if (when === "between runs") return;
  test.each([
    ["the whole store", (path) => rmSync(dirname(path), { recursive: true })],
    ["the file and the manifest", (path) => [rmSync(path), rmSync(join(dirname(path), "manifest.json"))]],
    ["the file and the mark", (path) => [rmSync(path), rmSync(join(dirname(path), ".store/synced"))]],
  ])("removing %s is reported, and the trail fails", async (_, remove) => {
    const report = await verify(await recordAround(remove));
    expect(report.counts).toEqual({ "missing-start": 1, "recorded-gap": 1 });
  });
});

test("a backup restored under a writer, mark and all, is reported", async () => {
  const directory = newDirectory();
  const recorder = await writerOf(directory, numbered(2));
  cpSync(directory, `${directory}.backup`, { recursive: true });
  await recorder.record(event("lost")).durable();
  const before = linesOf(directory);
  cpSync(`${directory}.backup`, directory, { recursive: true });
  await recordAll(directoryStore(directory), ["from a writer that cannot tell"]);
  await recorder.record(event("more")).durable();
  expect(checkChain([...before, ...addedTo(directory, 2)]).map(purposeOf)).toEqual([
    ...numbered(2),
    "lost",
    GAP,
    "more",
  ]);
  expect(await verify(directory)).toMatchObject({ ok: false });
});

test("a current file that is removed from after a finished one is reported", async () => {
  const directory = newDirectory();
  await recordAll(directoryStore(directory, { rotateBytes: 1 }), numbered(2));
  const before = linesOf(directory);
  rmSync(filesOf(directory)[1]);
  await recordAll(directoryStore(directory), ["more"]);
  expect(checkChain([...before, ...addedTo(directory, 2)]).map(purposeOf)).toEqual([...numbered(2), GAP, "more"]);
});

test("three writers report one rotation once, and keep one chain", async () => {
  const directory = newDirectory();
  const writers = [];
  for (const name of numbered(3)) writers.push(await writerOf(directory, [name]));
  ROTATIONS.copytruncate(firstFile(directory));
  for (const writer of writers) await writer.record(event()).durable();
  expect(await verify(directory)).toMatchObject({ ok: true, records: 7, counts: { "recorded-gap": 1 } });
});

test("a writer that dies before its gap record is written leaves the loss for the next to report", async () => {
  const directory = newDirectory();
  await recordAll(directoryStore(directory), numbered(2));
  const before = linesOf(directory);
  truncateSync(firstFile(directory));
  const restore = interceptFiles(directory, ({ name, path, run }) =>
    name === "write" && path.endsWith(".jsonl") ? Promise.reject(systemError("EIO")) : run(),
  );
  const seal = (hash) => [{ eventId: "e", hash, line: "{}" }];
  await expect(directoryStore(directory).append({ inDoubt: [], confirm() {}, seal })).rejects.toThrow(/EIO/);
  restore();
  await recordAll(directoryStore(directory), ["more"]);
  expect(checkChain([...before, ...linesOf(directory)]).map(purposeOf)).toEqual([...numbered(2), GAP, "more"]);
});

describe("no alarm is raised", () => {
  test("after a kill just after a new file was made, once the finished files are archived", async () => {
    const directory = newDirectory();
    await recordAll(directoryStore(directory), numbered(2));
    const archived = linesOf(directory);
    chmodSync(firstFile(directory), 0o400);
    writeFileSync(join(directory, "000000000002.jsonl"), "");
    rmSync(firstFile(directory));
    await recordAll(directoryStore(directory), ["more"]);
    expect(checkChain([...archived, ...linesOf(directory)]).map(purposeOf)).toEqual([...numbered(2), "more"]);
  });

  test.each([1, 2, 3, 4])("by a power cut that takes the mark back to record %d of 5", async (count) => {
    const directory = newDirectory();
    const options = { rotateBytes: 1000 };
    await recordAll(directoryStore(directory, options), numbered(count));
    const staleMark = readFileSync(join(directory, ".store/synced"));
    await recordAll(directoryStore(directory, options), numbered(5).slice(count));
    const archived = linesOf(directory).slice(0, 2);
    writeFileSync(join(directory, ".store/synced"), staleMark);
    rmSync(firstFile(directory));
    await recordAll(directoryStore(directory, options), ["more"]);
    expect(checkChain([...archived, ...linesOf(directory)]).map(purposeOf)).toEqual([...numbered(5), "more"]);
  });

  test("for an idle writer whose last record has been archived, or has moved within its file", async () => {
    const directory = newDirectory();
    const idle = await writerOf(directory, numbered(2));
    await recordAll(directoryStore(directory), ["other"]);
    writeFileSync(firstFile(directory), `\n${readFileSync(firstFile(directory))}`);
    await idle.record(event()).durable();
    await recordAll(directoryStore(directory, { rotateBytes: 1 }), ["other"]);
    rmSync(firstFile(directory));
    await idle.record(event("last")).durable();
    expect(linesOf(directory).map((line) => purposeOf(JSON.parse(line)))).toEqual(["other", "last"]);
    expect(idle.counters.gaps).toBe(0);
  });
});
