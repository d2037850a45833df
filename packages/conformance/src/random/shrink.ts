import type { Change, Trial } from "./trial.js";

/** Trials that are a step simpler, the boldest steps first. */
export function* simpler(trial: Trial): Generator<Trial> {
  const { records } = trial;
  if (records.length > 1) for (const index of records.keys()) yield { ...trial, records: records.toSpliced(index, 1) };
  if (trial.escaped) yield { ...trial, escaped: false };
  for (const [index, changes] of records.entries()) {
    for (const smaller of simplerChanges(changes)) yield { ...trial, records: records.with(index, smaller) };
  }
}

function* simplerChanges(changes: Change[]): Generator<Change[]> {
  for (const index of changes.keys()) yield changes.toSpliced(index, 1);
  for (const [index, change] of changes.entries()) {
    if (change.late) yield changes.with(index, { ...change, late: false });
    for (const value of simplerValues(change.value)) yield changes.with(index, { ...change, value });
  }
}

function* simplerValues(value: Change["value"]): Generator<Change["value"]> {
  if (typeof value === "string") yield* shorter(value);
  if (!Array.isArray(value)) return;
  for (const index of value.keys()) yield value.toSpliced(index, 1);
  for (const [index, member] of value.entries()) for (const text of shorter(member)) yield value.with(index, text);
}

/** Cuts out halves, then quarters, and so on. In a long text only the two ends are cut, or it would take too long. */
function* shorter(text: string): Generator<string> {
  const characters = [...text];
  for (let size = characters.length; size >= 1; size = Math.floor(size / 2)) {
    const count = Math.ceil(characters.length / size);
    const starts = count <= 32 ? Array.from({ length: count }, (_, n) => n * size) : [0, characters.length - size];
    for (const start of starts) yield characters.toSpliced(start, size).join("");
  }
}
