import type { Vector } from "../generated/vector.js";
import { lengthVectors, patternVectors, vocabularyVectors } from "./constraints.js";
import { SAMPLES, sampleVectors } from "./formats/samples.js";
import { allows, type Field, hasType, type Model } from "./model.js";
import { type Draft, hashOf, type Json } from "./seal.js";
import { stringRuleVectors } from "./string-rules.js";
import { type Claim, hasForm, isSound, isUnsound, judges, refuses, under } from "./write.js";

// Every vector holds a whole record, so trying everything on every field of a wide entry would take tens of megabytes.
const FIELDS_TRIED_IN_FULL = 32;

/** Everything that an entry says of one field. The later fields of a wide entry get only the plainest vectors. */
export function fieldVectors(field: Field, model: Model): Vector[] {
  const { schema } = field;
  if (model.fields.indexOf(field) >= FIELDS_TRIED_IN_FULL) return plainestVectors(field);
  const vectors = [...presenceVectors(field), ...typeVectors(field), ...editVectors(field, model)];
  if (!hasType(schema, "")) return vectors;
  if (schema.enum) return [...vectors, ...vocabularyVectors(field, model), ...stringRuleVectors(field)];
  // A sample that the field's other keywords forbid is invalid whatever its format says.
  const samples = schema.format ? SAMPLES[schema.format].filter(([, , ok, value]) => !ok || allows(schema, value)) : [];
  return [
    ...vectors,
    ...emptyVectors(field),
    ...patternVectors(field),
    ...lengthVectors(field),
    ...sampleVectors({ ...field, id: `${field.id}/format` }, samples),
    ...stringRuleVectors(field).map(wholeSetCap(field)),
  ];
}

/** Whether the field is required, and whether its value is checked at all. */
function plainestVectors(field: Field): Vector[] {
  const { id, name, schema, record } = field;
  const [label, value] = hasType(schema, "") ? ["true", true] : ["string", "true"];
  const claim: Claim = [`${id}/type-${label}`, "REQ-1.12", `Does not check that ${name} cannot be ${label}.`];
  return [absenceVector(field), judges(claim, false, record(value))];
}

function absenceVector({ id, name, required, record }: Field): Vector {
  const claim: Claim = [`${id}/absent`, "REQ-1.11", required ? `Does not require ${name}.` : `Requires ${name}.`];
  return judges(claim, !required, record(undefined));
}

function presenceVectors(field: Field): Vector[] {
  const { id, name, schema, record } = field;
  return [
    absenceVector(field),
    ...(allows(schema, null)
      ? isSound([`${id}/null`, "REQ-1.12", `Refuses, drops or rewrites a null ${name}.`], record(null))
      : [judges([`${id}/null/verify`, "REQ-1.12", `Accepts a null ${name}.`], false, record(null))]),
  ];
}

function typeVectors({ id, name, schema, sample, record }: Field): Vector[] {
  const values: Record<string, Json> = hasType(schema, "") ? {} : { string: "true", "empty-string": "" };
  // Both booleans, since a test of truthiness lets one of them by.
  Object.assign(values, { false: false, true: true, object: {}, array: schema.format ? ["a"] : [sample ?? "a"] });
  return [
    ...Object.entries(values).flatMap(([label, value]) =>
      allows(schema, value)
        ? isSound([`${id}/type-${label}`, "REQ-1.12", `Refuses, drops or rewrites ${label} in ${name}.`], record(value))
        : [
            judges(
              [`${id}/type-${label}`, "REQ-1.12", `Does not check that ${name} cannot be ${label}.`],
              false,
              record(value),
            ),
          ],
    ),
    ...isUnsound([`${id}/number`, "REQ-2.4", `Lets a number through in ${name}.`], record(1)),
  ];
}

function emptyVectors({ id, name, schema, free, record }: Field): Vector[] {
  const claim: Claim = [`${id}/empty`, "REQ-2.5", `Takes an empty ${name} for null or absent.`];
  const forms = hasForm(claim, record(""), { orRefusal: !free });
  return allows(schema, "") && !schema.format ? [...forms, judges(under(claim, "verify"), true, record(""))] : forms;
}

/** The field is changed after sealing, and the record is otherwise valid. */
function editVectors({ id, name, key, schema, sample, required, record }: Field, model: Model): Vector[] {
  if (sample === undefined) return [];
  const after = record(sample);
  const was = (value: Json | undefined): Draft => ({
    ...after,
    event_hash: hashOf({ ...after, extensions: { [model.type]: { ...model.full, [key]: value } } }),
  });
  const other = typeof sample === "boolean" ? !sample : (schema.enum?.find((v) => v !== sample) ?? `x${sample}`);
  return [
    refuses([`${id}/edited`, "REQ-6.3", `Misses an edit of ${name}.`], was(other)),
    ...(required ? [] : [refuses([`${id}/added`, "REQ-6.3", `Leaves ${name} out of the hash.`], was(undefined))]),
  ];
}

/** The contract caps each element of a string set. That the whole has the same cap is a ruling. */
function wholeSetCap({ id, schema }: Field): (vector: Vector) => Vector {
  return (vector: Vector): Vector =>
    schema.format === "string-set" && vector.id.startsWith(`${id}/over-cap`)
      ? { ...vector, rule: "RUL-2.2", level: "ruling" }
      : vector;
}
