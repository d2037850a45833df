import { cpSync, existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { drainJournal } from "../../src/index.js";
import { event, memoryStore, newDirectory, recorderFor, until } from "./events.js";

export const never = () => new Promise(() => {});
export const STORE_ID = "the test's store";

/** Everything in a journal, as paths. */
export function pathsIn(journal) {
  const names = existsSync(journal) ? readdirSync(journal, { recursive: true }) : [];
  return names.sort().map((name) => join(journal, name));
}

export const segmentsIn = (journal) => pathsIn(journal).filter((path) => /^\d{9}/.test(basename(path)));

/** What a kill at this moment would leave: the journal's files, with nobody holding their locks. */
export function asIfKilled(journal) {
  const copy = newDirectory();
  cpSync(journal, copy, { recursive: true });
  return copy;
}

/** A recorder with a new journal, which is in its `journal`. */
export function journaled(store, { maxBytes, directory = newDirectory(), ...options } = {}) {
  const journal = { directory, maxBytes, storeId: store.identity ?? STORE_ID };
  return Object.assign(recorderFor(store, { journal, ...options }), { journal: directory });
}

/** The journal of a writer that was killed with an event for each purpose unwritten, and those events' ids. */
export function deadWriter(purposes, identity = STORE_ID) {
  const recorder = journaled({ ...memoryStore(never), identity });
  const ids = purposes.map((purpose) => recorder.record(event(purpose)).eventId);
  return { journal: asIfKilled(recorder.journal), ids };
}

/** Drains a journal, and gives the result with the errors that were reported. */
export async function drain(store, directory) {
  const errors = [];
  const journal = { directory, storeId: store.identity ?? STORE_ID };
  const result = await drainJournal({ store, journal, onError: (error) => errors.push(error), idleTimeoutMs: 100_000 });
  return { ...result, errors };
}

/** A store that calls `then` when an append has been committed, before the recorder hears of it. */
export function afterCommit(store, then) {
  return { ...store, append: (batch) => store.append(batch).then(then) };
}

/** The journal of a writer that was killed after it had sealed one event on to the store's end, but not written it. */
export async function killedWhileWriting(store) {
  let journal: string | undefined;
  const dying = (batch) => ({
    inDoubt: [],
    confirm() {},
    seal(previousHash) {
      batch.seal(previousHash);
      journal ??= asIfKilled(recorder.journal);
      throw new Error("killed");
    },
  });
  const recorder = journaled({ ...store, append: (batch) => store.append(dying(batch)) });
  recorder.record(event("last"));
  await until(() => journal !== undefined);
  await recorder.close({ timeoutMs: 1 });
  return journal;
}
