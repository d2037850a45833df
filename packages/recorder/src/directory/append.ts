import { chmod } from "node:fs/promises";
import { join } from "node:path";
import type { Batch, SealedRecord } from "../store.js";
import { ifPresent, readRange, syncDirectory, withFile, writeAll } from "./files.js";
import { findEnd } from "./find-end.js";
import { fileName, MODES, NEWLINE } from "./layout.js";
import { type Mark, readMark, sameMark, writeMark } from "./mark.js";
import { mendEnd } from "./mend-end.js";

/** Records that go into one file with one write. */
interface Run {
  path: string;
  start: number;
  records: SealedRecord[];
  bytes: Buffer;
}

// The run that each batch was writing when it failed. Some of it may be in the file.
const unfinished = new WeakMap<Batch, Run>();

/** Appends a batch, across as many files as it takes. The caller holds the lock. */
export async function appendBatch(directory: string, batch: Batch, rotateBytes: number): Promise<void> {
  const mark = await readMark(directory);
  const end = await findEnd(directory, mark);
  const damage = await mendEnd(directory, end);
  await confirmSurvivors(batch);

  const pathOf = ({ file }: Mark): string => join(directory, fileName(file));
  let at: Mark = { file: end.file, length: end.length, hash: end.hash };
  if (!sameMark(at, mark)) {
    // A writer may have died before its sync.
    if (at.length > 0) await syncFile(pathOf(at));
    await writeMark(directory, at);
  }
  let records = batch.seal(end.hash, damage);
  for (let finished = end.finished; records.length > 0; finished = true) {
    let run = finished ? undefined : fillRun(pathOf(at), at.length, records, rotateBytes);
    if (!run?.records.length) {
      await chmod(pathOf(at), MODES.finished);
      at = { ...at, file: at.file + 1, length: 0 };
      run = fillRun(pathOf(at), 0, records, rotateBytes);
    }
    unfinished.set(batch, run);
    await writeRun(directory, run);
    at = { file: at.file, length: at.length + run.bytes.length, hash: (run.records.at(-1) as SealedRecord).hash };
    // The mark moves first, so that whoever hears of a record finds it in a snapshot.
    await writeMark(directory, at);
    unfinished.delete(batch);
    batch.confirm(run.records.map(({ eventId }) => eventId));
    records = records.slice(run.records.length);
  }
}

// As many records as fit. An empty file takes one, however large.
function fillRun(path: string, start: number, records: SealedRecord[], rotateBytes: number): Run {
  // No UTF-16 unit takes over three bytes, and memory that is not written to costs nothing.
  const most = records.reduce((sum, { line }) => (sum > 3 * rotateBytes ? sum : sum + 3 * line.length + 1), 0);
  const bytes = Buffer.allocUnsafe(most);
  let length = 0;
  let count = 0;
  for (const { line } of records) {
    const end = bytes.writeUInt8(NEWLINE, length + bytes.write(line, length));
    if (start + end > rotateBytes && start + length > 0) break;
    length = end;
    count++;
  }
  return { path, start, records: records.slice(0, count), bytes: bytes.subarray(0, length) };
}

function writeRun(directory: string, { path, start, bytes }: Run): Promise<void> {
  return withFile(path, "append", async (file) => {
    if (start === 0) await syncDirectory(directory);
    try {
      await writeAll(file, bytes);
      await file.datasync();
    } catch (error) {
      // Nobody has been told of these bytes. If they cannot be taken back either, the next append mends the end.
      await file.truncate(start).catch(() => {});
      throw error;
    }
  });
}

// Other writers may have gone on from what a failed run left, so the bytes are looked for where they were put.
async function confirmSurvivors(batch: Batch): Promise<void> {
  const run = unfinished.get(batch);
  if (run === undefined) return;
  const found = await ifPresent(withFile(run.path, "read", (file) => readRange(file, run.start, run.bytes.length)));
  const lines = found?.toString().split("\n") ?? [];
  const survivors = run.records.filter(({ line }, index) => lines[index] === line);
  if (survivors.length > 0) await syncFile(run.path);
  batch.confirm(survivors.map(({ eventId }) => eventId));
  unfinished.delete(batch);
}

// Windows syncs only a file that is open for writing, which a finished one cannot be.
async function syncFile(path: string): Promise<void> {
  if (process.platform !== "win32") return withFile(path, "read", (file) => file.datasync());
  await withFile(path, "change", (file) => file.datasync()).catch(() => {});
}
