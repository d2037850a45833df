// Trails for the tests of checkpoints, reading and the report page. They are hashed here, not by the code under test.
import { hash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { runMain, scratchDirectory } from "../run-cli.js";

export const ORIGIN = "example.org/trail";

/** JSON with sorted keys: the canonical form of a record whose text is already normalised. */
export function canonical({ event_hash: _, ...record }) {
  const sorted = (_key, value) =>
    value?.constructor === Object
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  return JSON.stringify(record, sorted);
}

/** A chain of e1, e2, …, a minute apart from 1 June 2026. `change(position)` overrides a record's fields. */
export function* chain(count, change = (_position) => ({}), algorithm = "sha256") {
  let previous_hash = null;
  for (let position = 1; position <= count; position++) {
    const record = {
      event_id: `e${position}`,
      occurred_at: new Date(Date.UTC(2026, 5, 1, 0, position)).toISOString(),
      principal_id: "alice",
      event_type: "tool_call",
      tool_name: "search",
      outcome: "allowed",
      extensions: purpose("month end"),
      previous_hash,
      ...change(position),
    };
    previous_hash = hash(algorithm, canonical(record), "hex");
    yield { ...record, event_hash: previous_hash };
  }
}

export const makeRecords = (count, change, algorithm) => [...chain(count, change, algorithm)];
export const purpose = (purpose_declared) => ({ "caller-governance": { purpose_declared } });
export const jsonl = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
export const edited = (records, position) =>
  records.with(position - 1, { ...records[position - 1], tool_name: "edited" });

export const manifestFor = (chain_algorithm, storage_mechanism = "write-once media") =>
  JSON.stringify({
    storage_mechanism,
    chain_algorithm,
    canonical_form_version: "audit-record-contract/1",
    verification_procedure_ref: "https://example.org/verifier",
  });

/** A scratch directory in which to write files and run the command. */
export function workspace() {
  const cwd = scratchDirectory();
  const path = (name) => join(cwd, name);
  const run = (...args) => runMain(args, { cwd });
  return {
    cwd,
    path,
    run,
    write: (name, content) => writeFileSync(path(name), Array.isArray(content) ? jsonl(content) : content),
    /** Makes a key, and gives its verifier key. */
    keygen: async (file = "key", origin = ORIGIN) =>
      (await run("keygen", "--name", origin, "--out", file)).stdout.trim(),
  };
}
