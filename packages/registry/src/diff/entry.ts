import { isDeepStrictEqual } from "node:util";
import type { ExtensionEntry } from "@audit-record/core";
import { quote } from "@audit-record/core/internal";
import { diffBindings } from "./binding.js";
import { type Change, change } from "./change.js";
import { diffField } from "./field.js";

/** Every difference between two versions of one entry. */
export function diffEntry(before: ExtensionEntry, after: ExtensionEntry): Change[] {
  const [old, now] = [before["x-registration"], after["x-registration"]];
  return [
    ...diffFields(before, after),
    ...diffRequired(before, after),
    ...diffDependencies(before, after),
    ...diffBindings(before, after),
    ...diffEventTypes(new Map(Object.entries(old.eventTypes)), new Map(Object.entries(now.eventTypes))),
    ...reworded([], before, after, ["title", "description", "examples", "$comment"]),
    ...reworded(["x-registration"], old, now, ["status", "reference"]),
  ];
}

function diffFields(before: ExtensionEntry, after: ExtensionEntry): Change[] {
  const [old, now] = [new Map(Object.entries(before.properties)), new Map(Object.entries(after.properties))];
  return [...new Set([...old.keys(), ...now.keys()])].flatMap((name) => {
    const path = ["properties", name];
    const [was, is] = [old.get(name), now.get(name)];
    if (is === undefined) return [change(path, true, `The field ${quote(name)} was removed.`)];
    if (was !== undefined)
      return [...diffField(name, was, is), ...reworded(path, was, is, ["description", "$comment"])];
    const message = `The optional field ${quote(name)} was added. A record that already used the name must now fit it.`;
    return after.required?.includes(name) ? [] : [change(path, false, message)];
  });
}

function diffRequired(
  { required: old = [] }: ExtensionEntry,
  { required: now = [], properties }: ExtensionEntry,
): Change[] {
  const added = now.filter((name) => !old.includes(name));
  const dropped = old.filter((name) => !now.includes(name) && Object.hasOwn(properties, name));
  return [
    ...added.map((name) => change(["required"], true, `The field ${quote(name)} is newly required.`)),
    ...dropped.map((name) => change(["required"], false, `The field ${quote(name)} is now optional.`)),
  ];
}

function diffDependencies(before: ExtensionEntry, after: ExtensionEntry): Change[] {
  const old = new Map(Object.entries(before.dependentRequired ?? {}));
  const now = new Map(Object.entries(after.dependentRequired ?? {}));
  return [...new Set([...old.keys(), ...now.keys()])].flatMap((field) => {
    const path = ["dependentRequired", field];
    const [was, is] = [old.get(field) ?? [], now.get(field) ?? []];
    // These are the fields that every old record with this field had. A set's loop also visits what is added in it.
    const certain = new Set([field, ...(before.required ?? [])]);
    for (const name of certain) for (const needed of old.get(name) ?? []) certain.add(needed);
    const breaks = (name: string): boolean => Object.hasOwn(before.properties, field) && !certain.has(name);
    const added = is.filter((name) => !was.includes(name));
    const dropped = was.filter((name) => !is.includes(name));
    return [
      ...added.map((name) => change(path, breaks(name), `The field ${quote(field)} now requires ${quote(name)}.`)),
      ...dropped.map((name) => change(path, false, `The field ${quote(field)} no longer requires ${quote(name)}.`)),
    ];
  });
}

function diffEventTypes(old: Map<string, string>, now: Map<string, string>): Change[] {
  return [...new Set([...old.keys(), ...now.keys()])].flatMap((name) => {
    const path = ["x-registration", "eventTypes", name];
    const subject = `The event type ${quote(name)}`;
    if (!now.has(name))
      return [change(path, true, `${subject} was removed, so its records would fail verify --strict.`)];
    if (old.get(name) === now.get(name)) return [];
    return [change(path, false, `${subject} was ${old.has(name) ? "reworded" : "added"}.`)];
  });
}

/** Changes to keys that decide nothing about a record. */
function reworded<Part>(path: string[], before: Part, after: Part, keys: (keyof Part & string)[]): Change[] {
  const changed = keys.filter((key) => !isDeepStrictEqual(before[key], after[key]));
  return changed.map((key) => change([...path, key], false, `The ${key} changed.`));
}
