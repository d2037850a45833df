import { createHash } from "node:crypto";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { allExtensions } from "@audit-record/extensions";
import { expect, onTestFinished, vi } from "vitest";
import { verifyTrail } from "../../../trail/dist/index.js";
import { createRecorder } from "../../src/index.js";

export function event(purpose = "test", fields = {}) {
  const extensions = { "caller-governance": { purpose_declared: purpose } };
  return { principal_id: "svc", event_type: "tool_call", tool_name: "t", outcome: "allowed", extensions, ...fields };
}

export const purposeOf = (record) => record.extensions["caller-governance"].purpose_declared;
export const idsOf = (records) => records.map((record) => record.event_id);
export const isGap = (record) => record.event_type === "audit_gap";
export const until = (condition) => vi.waitUntil(condition, { timeout: 60_000, interval: 5 });
/** For flush and close, whose default limit a loaded machine might reach. */
export const PATIENTLY = { timeoutMs: 100_000 };

/** A recorder that keeps its errors in `errors`, and is closed when the test ends. */
export function recorderFor(store, options = {}) {
  const errors = [];
  const recorder = createRecorder({ store, extensions: allExtensions, onError: (e) => errors.push(e), ...options });
  onTestFinished(async () => {
    await recorder.close({ timeoutMs: 0 });
    // The recorder waits only a second for this, and the store's directory is removed next.
    await store.close();
  });
  return Object.assign(recorder, { errors });
}

/** Records an event for each purpose through a recorder of its own, and gives their ids. */
export async function recordAll(store, purposes) {
  const recorder = recorderFor(store);
  const ids = purposes.map((purpose) => recorder.record(event(purpose)).eventId);
  expect(await recorder.close(PATIENTLY)).toBe(true);
  return ids;
}

export const numbered = (count, prefix = "event") => Array.from({ length: count }, (_, index) => `${prefix} ${index}`);

/** Checks with no code of ours that the lines are one chain with no id twice, and gives their records. */
export function checkChain(lines) {
  const records = lines.map((line) => JSON.parse(line));
  const broken = records.findIndex((record, index) => {
    const canonical = `{${lines[index].slice('{"event_hash":"",'.length + 64)}`;
    const hash = createHash("sha256").update(canonical).digest("hex");
    return record.event_hash !== hash || record.previous_hash !== (records[index - 1]?.event_hash ?? null);
  });
  expect(lines[broken]).toBeUndefined();
  expect(new Set(idsOf(records)).size).toBe(records.length);
  return records;
}

export async function verifySnapshot(snapshot) {
  try {
    return await verifyTrail([snapshot], { extensions: allExtensions, threads: 1 });
  } finally {
    await snapshot.close();
  }
}

/** The path of a directory that does not exist yet, and is removed when the test ends. */
export function newDirectory() {
  const parent = mkdtempSync(join(tmpdir(), "audit-record-"));
  onTestFinished(() => rmSync(parent, { recursive: true, force: true }));
  return join(parent, "trail");
}

export function filesOf(directory) {
  const names = readdirSync(directory).filter((name) => name.endsWith(".jsonl"));
  return names.sort().map((name) => join(directory, name));
}

export function linesOf(directory) {
  const lines = filesOf(directory)
    .map((path) => readFileSync(path, "utf8"))
    .join("")
    .split("\n");
  expect(lines.pop()).toBe("");
  return lines;
}

/** A store in memory. `before` runs ahead of each append, and may throw or hang. */
export function memoryStore(before = async () => {}) {
  const lines = [];
  let head = null;
  const append = async (batch) => {
    await before(batch);
    for (const { line, hash } of batch.seal(head)) {
      lines.push(line);
      head = hash;
    }
  };
  return { lines, append, open: async () => {}, close: async () => {} };
}
