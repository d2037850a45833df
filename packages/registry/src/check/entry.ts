import type { ExtensionEntry } from "@audit-record/core";
import { type FieldSchema, isObject, pointerTo, quote } from "@audit-record/core/internal";
import { type Fault, fault } from "../problem.js";
import { checkBinding } from "./binding.js";
import { checkExamples } from "./examples.js";
import { ASCII_NAME, ASCII_NAME_FIX, checkField, checkFieldName } from "./fields.js";
import { checkShape } from "./shape.js";

const RESERVED_ID = /^(?:constructor|caller-governanc|x-unregistered|.*-never-registered)$/;

/**
 * Every fault of one entry, which came from `<name>.json`. A part is judged only if what it rests on is sound, so one
 * mistake is reported once.
 */
export function checkEntry(value: unknown, name: string): Fault[] {
  const faults = checkShape(value);
  if (!isObject(value)) return faults;
  const entry = value as unknown as ExtensionEntry;
  const add = (more: Fault[]): void => {
    for (const each of more) faults.push(each);
  };
  /** Whether nothing is wrong at a place, inside it, or with an object around it. */
  const sound = (...path: string[]): boolean => {
    const place = `${pointerTo(path)}/`;
    return !faults.some(({ pointer }) => `${pointer}/`.startsWith(place) || place.startsWith(`${pointer}/`));
  };

  if (sound("x-registration", "type")) add(checkTypeId(entry["x-registration"].type, name));
  if (sound("x-registration", "eventTypes")) add(checkEventTypes(entry["x-registration"].eventTypes));
  if (faults.some(({ pointer }) => pointer === "/properties")) return faults;

  const names = Object.keys(entry.properties);
  const fields = new Map<string, FieldSchema>();
  for (const [field, schema] of Object.entries(entry.properties)) {
    if (sound("properties", field)) add(checkField(field, schema));
    add(checkFieldName(field));
    if (sound("properties", field)) fields.set(field, schema);
  }
  if (sound("required")) add(checkRequired(entry.required ?? [], names));
  if (sound("dependentRequired")) add(checkDependencies(entry.dependentRequired ?? {}, names));
  const single = sound("x-registration", "outcomeBinding") && entry["x-registration"].outcomeBinding;
  if (single) add(checkBinding(single, ["x-registration", "outcomeBinding"], names, fields));
  const several = (sound("x-registration", "outcomeBindings") && entry["x-registration"].outcomeBindings) || [];
  for (const [index, binding] of several.entries()) {
    add(checkBinding(binding, ["x-registration", "outcomeBindings", String(index)], names, fields));
  }
  if (["properties", "required", "dependentRequired", "examples"].every((key) => sound(key))) add(checkExamples(entry));
  return faults;
}

function checkTypeId(type: string, name: string): Fault[] {
  if (RESERVED_ID.test(type)) {
    const message = `The type id ${quote(type)} is reserved: conformance vectors rely on its being unregistered.`;
    return [fault(["x-registration", "type"], message, "Choose another id.")];
  }
  if (type === name) return [];
  const message = `The type id ${quote(type)} differs from the file's name.`;
  return [fault(["x-registration", "type"], message, `Rename the file to ${type}.json, or change the id.`)];
}

function checkEventTypes(eventTypes: object): Fault[] {
  return Object.keys(eventTypes)
    .filter((name) => !ASCII_NAME.test(name))
    .map((name) =>
      fault(
        ["x-registration", "eventTypes", name],
        `The event type ${quote(name)} is not plain ASCII.`,
        ASCII_NAME_FIX,
      ),
    );
}

function checkRequired(required: string[], names: string[]): Fault[] {
  const fix = 'Add the field to "properties", or remove it here.';
  return required.flatMap((name, index) =>
    names.includes(name) ? [] : [fault(["required", index], `The required field ${quote(name)} does not exist.`, fix)],
  );
}

function checkDependencies(dependencies: NonNullable<ExtensionEntry["dependentRequired"]>, names: string[]): Fault[] {
  const ifMissing = (name: string, ...path: (string | number)[]): Fault[] => {
    const fix = 'Add the field to "properties", or remove it here.';
    const message = `The field ${quote(name)} does not exist.`;
    return names.includes(name) ? [] : [fault(["dependentRequired", ...path], message, fix)];
  };
  return Object.entries(dependencies).flatMap(([field, needed = []]) => [
    ...ifMissing(field, field),
    ...needed.flatMap((name, index) => ifMissing(name, field, index)),
  ]);
}
