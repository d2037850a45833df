import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { admissionControl } from "@audit-record/ext-admission-control";
import { callEvidence } from "@audit-record/ext-call-evidence";
import { callerGovernance } from "@audit-record/ext-caller-governance";
import { createRecorder, directoryStore } from "@audit-record/recorder";
import { verifyTrail } from "@audit-record/trail";
import { expect, onTestFinished } from "vitest";

const extensions = [callerGovernance, admissionControl, callEvidence];

/** A real recorder on a new directory store. `finish` closes it, verifies the trail strictly and returns its rows. */
export function newTrail({ journaled = false } = {}) {
  const directory = mkdtempSync(join(tmpdir(), "mcp-trail-"));
  const errors = [];
  const onError = (error) => errors.push(error);
  const store = directoryStore(directory);
  const journal = `${directory}-journal`;
  const recorder = createRecorder({
    store,
    extensions,
    onError,
    journal: journaled ? { directory: journal } : undefined,
  });
  onTestFinished(async () => {
    await recorder.close();
    await store.close();
    for (const each of [directory, journal]) rmSync(each, { recursive: true, force: true });
  });
  async function finish({ warnings = {} } = {}) {
    expect(await recorder.close({ timeoutMs: 100_000 })).toBe(true);
    const report = await verifyTrail([directory], { extensions });
    expect(report).toMatchObject({ ok: true });
    const { "clock-backwards": _, ...counts } = report.counts;
    expect(counts).toEqual(warnings);
    return readRows(directory);
  }
  return { directory, journal, recorder, errors, onError, finish };
}

/** Each record with its caller-governance data flattened into it. */
export function readRows(directory) {
  return readdirSync(directory)
    .filter((name) => name.endsWith(".jsonl"))
    .sort()
    .flatMap((name) => readFileSync(join(directory, name), "utf8").split("\n").slice(0, -1))
    .map((line) => JSON.parse(line))
    .map((record) => ({ ...record, ...record.extensions["caller-governance"] }));
}

/** One line for each call, in order: its type, name or URI, and the disposition of the result that follows it. */
export function calls(rows) {
  const results = new Map();
  for (const row of rows.filter(({ event_type }) => event_type === "call_result")) {
    const followed = row.event_id.slice(0, row.event_id.lastIndexOf("."));
    results.set(followed, [...(results.get(followed) ?? []), row]);
  }
  return rows
    .filter((row) => ["tool_call", "resource_read", "prompt_get"].includes(row.event_type))
    .map((call) => {
      const own = results.get(call.event_id) ?? [];
      const { tool_name, sources_touched, session_id, principal_id } = call;
      for (const row of own) expect(row).toMatchObject({ tool_name, sources_touched, session_id, principal_id });
      const subject = tool_name ?? JSON.parse(sources_touched).find((source) => source.includes(":")) ?? null;
      return `${call.event_type} ${subject} ${own.map((row) => row.output_disposition).join("+") || "open"}`;
    });
}
