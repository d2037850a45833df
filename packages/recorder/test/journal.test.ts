import { spawnSync } from "node:child_process";
import { appendFileSync, chmodSync, cpSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createRecorder, directoryStore, inspectJournal } from "../src/index.js";
import {
  checkChain,
  event,
  idsOf,
  isGap,
  linesOf,
  memoryStore,
  newDirectory,
  numbered,
  PATIENTLY,
  purposeOf,
  recordAll,
  until,
} from "./support/events.js";
import {
  afterCommit,
  asIfKilled,
  deadWriter,
  drain,
  journaled,
  never,
  pathsIn,
  STORE_ID,
  segmentsIn,
} from "./support/journal.js";

const codesOf = ({ errors }) => errors.map(({ code }) => code);
const storyOf = (lines) => checkChain(lines).map((record) => purposeOf(record).replace(/ from=.* to=\S+/, ""));
const onPosix = test.skipIf(process.platform === "win32");

/** A store that fails until its `isDown` is cleared. */
function downStore() {
  const store = memoryStore(async () => {
    if (store.isDown) throw new Error("down");
  });
  return Object.assign(store, { isDown: true });
}

describe("what a dead writer left", () => {
  test("is written with its ids and times, before the next recorder's own events, and then removed", async () => {
    const { journal, ids } = deadWriter(numbered(2500));
    const store = memoryStore();
    const next = journaled(store, { directory: journal });
    const own = next.record(event()).eventId;
    expect(await next.close(PATIENTLY)).toBe(true);
    const records = checkChain(store.lines);
    expect(idsOf(records)).toEqual([...ids, own]);
    const timeInId = (id) => Number.parseInt(id.replace("-", "").slice(0, 12), 16);
    expect(records.map(({ occurred_at }) => Date.parse(occurred_at))).toEqual([...ids, own].map(timeInId));
    expect([pathsIn(journal), next.errors, next.counters.recorded]).toEqual([[], [], 1]);
  });

  test("goes to no other store", async () => {
    const { journal } = deadWriter(numbered(3));
    const other = { ...memoryStore(), identity: "another store" };
    expect(await drain(other, journal)).toMatchObject({ complete: true, drained: 0 });
    expect(other.lines).toEqual([]);
    expect(inspectJournal(journal)).toEqual([{ store: STORE_ID, events: 3 }]);
  });

  test("is written once by two drainers, who leave a living writer's events alone", async () => {
    const { journal, ids } = deadWriter(numbered(3));
    const store = memoryStore();
    const drains = Promise.all([drain(store, journal), drain(store, journal)]);
    journaled(memoryStore(never), { directory: journal }).record(event("alive"));
    expect((await drains).map(({ drained }) => drained)).toEqual([3, 0]);
    expect(idsOf(checkChain(store.lines))).toEqual(ids);
    expect(await drain(store, journal)).toMatchObject({ complete: true, drained: 0, inUse: 1 });
  });

  onPosix("is not written twice if a living writer's lock was deleted, so that it looked dead", async () => {
    const directory = newDirectory();
    const store = directoryStore(directory);
    let resume = null;
    const gate = new Promise((resolve) => (resume = resolve));
    const writer = journaled({ ...store, append: (batch) => store.append(batch).then(() => gate) });
    await writer.record(event("first")).durable();
    writer.record(event("second"));
    rmSync(pathsIn(writer.journal).find((path) => path.endsWith("lock")));
    await drain(directoryStore(directory), writer.journal);
    resume();
    expect(await writer.close(PATIENTLY)).toBe(true);
    expect(storyOf(linesOf(directory))).toEqual(["first", "second"]);
  });

  test.each([
    [
      "a directory store",
      (directory) => [directoryStore(directory, { rotateBytes: 1_500_000 }), () => linesOf(directory)],
    ],
    [
      "a store that knows only inDoubt",
      () => {
        const isWritten = (id) => store.lines.some((line) => line.includes(`"event_id":"${id}"`));
        const store = memoryStore(async (batch) => batch.confirm(batch.inDoubt.filter(isWritten)));
        return [store, () => store.lines];
      },
    ],
  ])("is not written twice to %s after a kill that follows the commit", async (_, make) => {
    const [store, lines] = make(newDirectory());
    const before = await recordAll(store, ["before"]);
    let journal = null;
    const writer = journaled(afterCommit(store, () => (journal ??= asIfKilled(writer.journal))));
    const ids = numbered(5).map((purpose) => writer.record(event(purpose)).eventId);
    await writer.close(PATIENTLY);
    // These span several files, and several of the blocks in which a file is searched.
    const others = await recordAll(store, numbered(400, "x".repeat(8000)));
    expect(await drain(store, journal)).toMatchObject({ complete: true, drained: 5, errors: [] });
    expect(idsOf(checkChain(lines()))).toEqual([...before, ...ids, ...others]);
    expect(pathsIn(journal)).toEqual([]);
  });

  test("is not written twice if the file that took it has been rotated since", async () => {
    const directory = newDirectory();
    const store = directoryStore(directory);
    const { journal } = deadWriter(numbered(2), store.identity);
    let left = null;
    await drain(
      afterCommit(store, () => (left ??= asIfKilled(journal))),
      journal,
    );
    const file = join(directory, "000000000001.jsonl");
    renameSync(file, `${file}.1`);
    writeFileSync(file, "");
    await drain(store, left);
    const rotated = readFileSync(`${file}.1`, "utf8").trimEnd().split("\n");
    expect(storyOf([...rotated, ...linesOf(directory)])).toEqual([
      ...numbered(2),
      expect.stringContaining("vanished-records"),
    ]);
  });

  test("is completed when the kill came in the middle of a write", async () => {
    const directory = newDirectory();
    const store = directoryStore(directory);
    await store.open();
    const tear = (batch) => {
      const lines = batch.seal(null).map(({ line }) => line);
      writeFileSync(join(directory, "000000000001.jsonl"), lines.slice(0, 3).join("\n").slice(0, -9));
      return never();
    };
    const writer = journaled({ ...store, append: tear });
    for (const purpose of numbered(4)) writer.record(event(purpose));
    await until(() => segmentsIn(writer.journal)[0].includes(".after-"));
    await recordAll(store, ["other"]);
    await drain(store, asIfKilled(writer.journal));
    const story = ["event 0", "event 1", "lost=1 cause=torn-tail", "other", "event 2", "event 3"];
    expect(storyOf(linesOf(directory))).toEqual(story);
  });

  test("is picked up by a running recorder when the store comes back", async () => {
    const store = downStore();
    const running = journaled(store);
    running.record(event("running"));
    await until(() => running.errors.length > 0);
    const gone = journaled(store, { directory: running.journal });
    gone.record(event("gone"));
    expect(await gone.close({ timeoutMs: 0 })).toBe(false);
    expect([codesOf(gone).at(-1), gone.counters.lost]).toEqual(["events-waiting", 0]);
    store.isDown = false;
    await until(() => store.lines.length === 2);
    expect(storyOf(store.lines)).toEqual(["running", "gone"]);
  });

  test("stays where it is if a newer release wrote it", async () => {
    const { journal } = deadWriter(numbered(1));
    const [writer] = pathsIn(journal);
    renameSync(writer, writer.replace("v1-", "v2-"));
    const result = await drain(memoryStore(), journal);
    expect(result).toMatchObject({
      complete: false,
      drained: 0,
      errors: [{ message: expect.stringContaining("version 2") }],
    });
    expect(segmentsIn(journal)).toHaveLength(1);
  });

  onPosix("is refused if anyone could have written it", async () => {
    const { journal } = deadWriter(numbered(1));
    chmodSync(pathsIn(journal)[0], 0o777);
    expect(await drain(memoryStore(), journal)).toMatchObject({ complete: false, drained: 0 });
  });

  test("opens in the frozen format audit-record-journal/1", async () => {
    const journal = newDirectory();
    cpSync(join(import.meta.dirname, "frozen", "journal-1"), journal, { recursive: true });
    chmodSync(pathsIn(journal)[0], 0o700);
    const asked = [];
    const store = memoryStore(async (batch) => void asked.push([batch.inDoubt.length, batch.inDoubtAfter]));
    expect(await drain(store, journal)).toMatchObject({ complete: true, drained: 4, errors: [] });
    expect(storyOf(store.lines)).toEqual(["sealed 0", "sealed 1", "café", "lost=1 cause=invalid-event"]);
    expect(asked).toEqual([
      [2, "ab".repeat(32)],
      [0, undefined],
      [0, undefined],
    ]);
  });
});

describe("a damaged journal", () => {
  test("loses no more than the entry that a changed byte belongs to, and says so", async () => {
    const { journal, ids } = deadWriter(numbered(3));
    const bytes = readFileSync(segmentsIn(journal)[0]);
    const size = bytes.length / 3;
    const positions = [0, 1, 9, 10, 12, 100, size - 2, size - 1].flatMap((at) => [at, size + at, 2 * size + at]);
    for (const [at, byte] of positions.flatMap((at) => [0x00, 0x0a, 0xff].map((byte) => [at, byte]))) {
      const copy = asIfKilled(journal);
      writeFileSync(segmentsIn(copy)[0], Buffer.from(bytes).fill(byte, at, at + 1));
      const store = memoryStore();
      const result = await drain(store, copy);
      const records = checkChain(store.lines);
      const missing = ids.filter((id) => !idsOf(records).includes(id));
      expect(missing).toEqual(bytes[at] === byte ? [] : [ids[Math.floor(at / size)]]);
      expect(storyOf(store.lines).filter((text) => text.startsWith("lost"))).toEqual(
        missing.map(() => "lost=1 cause=journal-damage"),
      );
      expect(codesOf(result)).toEqual(missing.map(() => "journal-damaged"));
    }
  });

  test.each([
    ["a torn end", (text) => text.slice(0, -20), [0, 1, 2, 3], 1],
    ["deleted lines", (text) => text.replace(/.*event [12].*/g, ""), [0, 3, 4], 2],
    ["a run of NULs", (text) => text.replace(/event 1.*event 3/s, (run) => "\0".repeat(run.length)), [0, 4], 3],
    ["a stray line", (text) => `stray\n${text}`, [0, 1, 2, 3, 4], 0],
    ["a byte order mark and CRLF", (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`, [0, 1, 2, 3, 4], 0],
    ["repeated lines", (text) => text + text, [0, 1, 2, 3, 4], 0],
  ])("with %s keeps the rest, and counts what is lost", async (_, damage, kept, lost) => {
    const { journal } = deadWriter(numbered(5));
    const [file] = segmentsIn(journal);
    writeFileSync(file, damage(readFileSync(file, "utf8")));
    const store = memoryStore();
    await drain(store, journal);
    const gaps = lost > 0 ? [`lost=${lost} cause=journal-damage`] : [];
    expect(storyOf(store.lines)).toEqual([...kept.map((number) => `event ${number}`), ...gaps]);
  });

  test("gets one gap record, though its drainer is killed after the commit", async () => {
    const directory = newDirectory();
    const store = directoryStore(directory);
    const { journal } = deadWriter(numbered(1), store.identity);
    appendFileSync(segmentsIn(journal)[0], "\n0000");
    let left = null;
    await drain(
      afterCommit(store, () => (left ??= asIfKilled(journal))),
      journal,
    );
    await drain(store, left);
    expect(storyOf(linesOf(directory))).toEqual(["event 0", "lost=1 cause=journal-damage"]);
  });

  onPosix("that is deleted under its writer costs only the backlog that had left memory", async () => {
    const store = downStore();
    const recorder = journaled(store);
    const receipts = numbered(5 * 2048).map((purpose) => recorder.record(event(purpose)));
    rmSync(recorder.journal, { recursive: true });
    recorder.record(event("after"));
    expect(inspectJournal(recorder.journal)).toEqual([{ store: STORE_ID, events: 1 }]);
    store.isDown = false;
    await recorder.close(PATIENTLY);
    const gap = "lost=2048 cause=journal-damage";
    expect(storyOf(store.lines)).toEqual([...numbered(3 * 2048), gap, gap, "after"]);
    expect([await receipts[0].durable(), await receipts.at(-1).durable()]).toEqual([true, false]);
    expect(recorder.counters).toMatchObject({ recorded: 3 * 2048 + 1, pending: 0, lost: 4096, gaps: 2 });
  });
});

describe("limits", () => {
  test("a backlog past the queue's limit waits on disk, and is written in order", async () => {
    const store = memoryStore();
    const recorder = journaled(store, { queueLimit: 1 });
    const receipts = numbered(9000).map((purpose) => recorder.record(event(purpose)));
    expect(await receipts[8000].durable()).toBe(true);
    await recorder.flush(PATIENTLY);
    expect(storyOf(store.lines)).toEqual(numbered(9000));
    expect([segmentsIn(recorder.journal), recorder.errors]).toEqual([[], []]);
  });

  test.each([
    ["lives", (recorder) => recorder.close(PATIENTLY).then(() => recorder.journal)],
    ["is killed", (recorder) => asIfKilled(recorder.journal)],
    ["closes in an outage", (recorder) => recorder.close({ timeoutMs: 0 }).then(() => recorder.journal)],
  ])("a full journal is reported once, and recorded as a gap if its writer %s", async (how, end) => {
    const up = memoryStore();
    const store = how === "lives" ? up : downStore();
    const recorder = journaled(store, { maxBytes: 1000 });
    const codes = numbered(10).map((purpose) => recorder.record(event(purpose)).error?.code);
    expect(codes).toEqual([...Array(3).fill(undefined), ...Array(7).fill("journal-full")]);
    expect(codesOf(recorder)).toEqual(["journal-full"]);
    await drain(up, await end(recorder));
    expect(storyOf(up.lines)).toEqual([...numbered(3), "lost=7 cause=journal-full"]);
  });

  test("a journal that cannot be made is reported once, and events go by way of memory", async () => {
    const file = newDirectory();
    writeFileSync(file, "");
    const store = memoryStore();
    const recorder = journaled(store, { directory: join(file, "journal") });
    for (const purpose of numbered(3)) recorder.record(event(purpose));
    expect(await recorder.close(PATIENTLY)).toBe(true);
    expect([storyOf(store.lines), codesOf(recorder)]).toEqual([numbered(3), ["journal-failed"]]);
  });

  onPosix("events that the disk refused are recorded as a gap if their writer is killed", async () => {
    const journal = newDirectory();
    const script = `
      import { createRecorder } from "@audit-record/recorder";
      import { callerGovernance } from "@audit-record/ext-caller-governance";
      const store = { append: () => new Promise(() => {}), identity: ${JSON.stringify(STORE_ID)} };
      const recorder = createRecorder({ store, extensions: [callerGovernance], journal: { directory: process.argv[1] } });
      for (let count = 0; count < 100; count++) recorder.record(${JSON.stringify(event())});
      process.kill(process.pid, "SIGKILL");`;
    const limited = [
      "-c",
      'ulimit -f 16; exec "$@"',
      "sh",
      process.execPath,
      "--input-type=module",
      "-e",
      script,
      journal,
    ];
    const { stderr } = spawnSync("sh", limited, { cwd: import.meta.dirname, encoding: "utf8" });
    expect(stderr).toContain("Cannot write to the journal");
    const store = memoryStore();
    await drain(store, journal);
    const story = storyOf(store.lines);
    const kept = story.length - 1;
    expect(kept).toBeGreaterThan(0);
    expect(story).toEqual([...Array(kept).fill("test"), `lost=${100 - kept} cause=journal-failure`]);
  });
});

onPosix("a journal is open to its owner only", () => {
  const recorder = journaled(memoryStore(never));
  recorder.record(event());
  const modes = [recorder.journal, ...pathsIn(recorder.journal)].map((path) => statSync(path).mode & 0o777);
  expect(modes).toEqual([0o700, 0o700, 0o600, 0o600, 0o600, 0o600]);
});

describe("a gap record", () => {
  const withFields = (fields) =>
    event("", { extensions: { "caller-governance": { purpose_declared: "p", ...fields } } });
  const dataOfGap = (lines) => checkChain(lines).find(isGap).extensions["caller-governance"];

  test.each([
    [
      "carries as null the fields of a writer that uses null",
      { session_id: "s", flagged: null },
      { session_id: null, flagged: null },
    ],
    ["has no null if its writer leaves fields out", { session_id: "s" }, {}],
  ])("%s, whoever writes it", async (_, fields, expected) => {
    const [own, drained] = [memoryStore(), memoryStore()];
    const recorder = journaled(own);
    recorder.record(withFields(fields));
    const journal = asIfKilled(recorder.journal);
    recorder.record(null);
    await recorder.close(PATIENTLY);
    writeFileSync(segmentsIn(journal)[0], "damaged");
    await drain(drained, journal);
    for (const { lines } of [own, drained])
      expect(dataOfGap(lines)).toEqual({ ...expected, purpose_declared: expect.any(String) });
  });
});

test.each([null, {}, { directory: "j" }, { directory: "j", storeId: "s", maxBytes: 0 }])(
  "bad options are misuse (%j)",
  (journal) => {
    const create = () => createRecorder({ store: memoryStore(), extensions: [], journal });
    expect(create).toThrow(expect.objectContaining({ code: "invalid-option" }));
  },
);
