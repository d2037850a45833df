import type { ExtensionEntry } from "@audit-record/core";
import type { Vector } from "../generated/vector.js";
import { coreVectorsFor } from "./alone/all.js";
import { bindingVectors } from "./binding.js";
import { fieldVectors } from "./field.js";
import { allows, endsOf, type Model, modelOf, withNeeded } from "./model.js";
import { type Draft, type Json, seal, sealChain } from "./seal.js";
import { accepts, type Claim, emits, eventOf, isSound, judges, refuses, slug } from "./write.js";

/** An extension's vectors, from its entry alone. They need no other extension. */
export function deriveVectors(entry: ExtensionEntry): Vector[] {
  const model = modelOf(entry);
  const vectors = [
    ...dataVectors(model),
    ...chainVectors(model),
    ...bindingVectors(model),
    ...dependencyVectors(model),
    ...model.fields.flatMap((field) => fieldVectors(field, model)),
    ...coreVectorsFor(model),
  ];
  return vectors.map((vector) => ({ ...vector, extensions: [model.type] }));
}

function dataVectors({ type, entry, fields, full, record }: Model): Vector[] {
  const claim = (id: string, rule: string, catches: string): Claim => [`ext/${type}/@${id}`, rule, catches];
  const least = Object.fromEntries(fields.filter(({ required }) => required).map(({ key }) => [key, full[key]]));
  const holding = (data: Json): Draft => ({ ...record(full), extensions: { [type]: data } });
  const notObjects = Object.entries({
    null: null,
    string: "x",
    true: true,
    array: [],
    "json-text": JSON.stringify(full),
  });
  const added = { ...full, x_unregistered: "1" };
  return [
    ...isSound(claim("full", "REQ-2.12", `Drops, renames or misorders a field of ${type}.`), record(full)),
    ...isSound(claim("least", "REQ-1.11", `Demands or fills in an optional field of ${type}.`), record(least)),
    ...entry.examples.map((example, index) =>
      judges(
        claim(`example-${index + 1}`, "REQ-1.11", `Refuses an example of ${type}.`),
        true,
        record(example as Draft),
      ),
    ),
    ...(entry.required?.length
      ? [judges(claim("empty", "REQ-1.11", `Skips the checks of ${type} when it is empty.`), false, holding({}))]
      : []),
    ...notObjects.map(([id, data]) =>
      judges(claim(`data-${id}`, "REQ-1.9", `Accepts ${type} data that is no object.`), false, holding(data)),
    ),
    ...Object.keys(entry["x-registration"].eventTypes).map((event_type) =>
      judges(claim(`event-type/${slug(event_type)}`, "REQ-1.19", `Refuses the event type ${event_type}.`), true, {
        ...record(full),
        event_type,
      }),
    ),
    judges(claim("unregistered-field", "RUL-1.4", `Refuses an unregistered field of ${type}.`), true, record(added)),
    refuses(claim("added-field", "REQ-6.3", `Hashes only the fields of ${type} that it knows.`), {
      ...record(added),
      event_hash: seal(record(full)).event_hash,
    }),
  ];
}

/** Each field that requires others: with just those, without each of them, and as null without them. */
function dependencyVectors({ type, entry, fields, full, record }: Model): Vector[] {
  const always = fields.filter(({ required }) => required).map(({ key }) => key);
  const pairs = fields.flatMap((field) =>
    [...withNeeded(entry, [field.key])].slice(1).map((needed) => ({ field, needed })),
  );
  return endsOf(pairs).flatMap(({ field: { key, schema }, needed }) => {
    if (full[key] === undefined) return [];
    const data = Object.fromEntries([...withNeeded(entry, [...always, key])].map((name) => [name, full[name]]));
    const lacking = { ...data, [needed]: undefined };
    const verdict = (part: string, ok: boolean, given: Draft, catches: string): Vector =>
      judges([`ext/${type}/@requires/${slug(key)}/${slug(needed)}/${part}`, "REQ-1.11", catches], ok, record(given));
    return [
      verdict("present", true, data, `Refuses ${key} although ${needed} is present.`),
      verdict("absent", false, lacking, `Accepts ${key} without ${needed}.`),
      ...(allows(schema, null)
        ? [verdict("null", false, { ...lacking, [key]: null }, `Accepts a null ${key} without ${needed}.`)]
        : []),
    ];
  });
}

function chainVectors({ type, full, record }: Model): Vector[] {
  const claim = (id: string, rule: string, catches: string): Claim => [`ext/${type}/@${id}`, rule, catches];
  const [a, b, c] = sealChain([0, 1, 2].map((position) => record(full, position))) as [Draft, Draft, Draft];
  const events = [a, b, c].map((each, index) => ({ ...eventOf(each), tool_name: `tool_${index + 1}` }));
  return [
    accepts(claim("chain", "REQ-6.1", `Cannot chain records of ${type}.`), a, b, c),
    refuses(claim("chain-gap", "REQ-4.1", `Misses a deleted record of ${type}.`), a, c),
    refuses(claim("chain-edit", "REQ-4.3", `Misses an edited record of ${type}.`), a, { ...b, tool_name: "x" }, c),
    emits(claim("emit", "REQ-5.1", `Loses or alters ${type} data when it records.`), events),
  ];
}
