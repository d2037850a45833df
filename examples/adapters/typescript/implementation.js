// The TypeScript packages as an implementation under test. The types are in JSDoc, so that Node.js 20 runs it as it is.
import { mkdtemp, readdir, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { checkManifest, hashRecord, verifyChain } from "@audit-record/chain";
import { AuditRecordError, canonicalize } from "@audit-record/core";
import { createRecorder, directoryStore } from "@audit-record/recorder";

/** @import { Answer, Implementation, ScriptedEvent } from "@audit-record/conformance" */
/** @import { Extension, Finding } from "@audit-record/core" */

/**
 * @param {readonly Extension[]} extensions
 * @returns {Implementation}
 */
export function implementation(extensions) {
  return {
    name: "typescript-example",
    version: "1",
    extensions: extensions.map(({ type }) => type),
    canonicalize(record) {
      const result = canonicalize(record);
      return result.ok ? { ok: true, canonical: result.canonical } : { ok: false, reason: result.finding.message };
    },
    hash(record) {
      const result = hashRecord(record);
      return result.ok ? { ok: true, hash: result.hash } : { ok: false, reason: result.finding.message };
    },
    verify: async (records) => verdict(await verifyChain(records, { extensions })),
    manifest(manifest) {
      try {
        return verdict(checkManifest(manifest));
      } catch (error) {
        // It names a hash or a canonical form that cannot be checked.
        if (error instanceof AuditRecordError) return { ok: false, reason: error.message };
        throw error;
      }
    },
    emit: (events) => emit(events, extensions),
  };
}

/**
 * @param {{ ok: boolean, findings: readonly Finding[] }} report
 * @returns {Answer}
 */
function verdict({ ok, findings }) {
  return { ok, reason: findings.find(({ severity }) => severity === "error")?.message };
}

/**
 * Records into a new store, and answers with what is then on disk.
 * @param {ScriptedEvent[]} events
 * @param {readonly Extension[]} extensions
 * @returns {Promise<Answer>}
 */
async function emit(events, extensions) {
  const directory = await mkdtemp(join(tmpdir(), "audit-record-emit-"));
  try {
    const recorder = createRecorder({ store: directoryStore(directory), extensions, onError: () => {} });
    const refused = events.map((event) => recorder.record(event)).find(({ error }) => error);
    if (!(await recorder.close())) throw new Error(`Cannot record in ${directory}.`);
    if (refused) return { ok: false, reason: refused.error?.message };
    const names = (await readdir(directory)).filter((name) => name.endsWith(".jsonl")).sort();
    const texts = await Promise.all(names.map((name) => readFile(join(directory, name), "utf8")));
    return { ok: true, records: texts.join("").split("\n").slice(0, -1) };
  } finally {
    await rm(directory, { recursive: true });
  }
}
