import { asciiJson } from "../ascii-json.js";
import { type Field, hasType, type Model } from "../derive/model.js";
import { isOurReading } from "../derive/our-readings.js";
import { byUtf8, type Draft, type Json, sealChain, tidy } from "../derive/seal.js";
import { CAP } from "../derive/string-rules.js";
import type { Request } from "../subject.js";
import { isPlainlyInvalid, OUTCOMES, randomBreach } from "./breach.js";
import type { Random } from "./random.js";
import { randomText } from "./text.js";

export type RecordOp = "canonicalize" | "hash" | "verify";

/** A generated request, as a few changes to plain records, so that it can be made smaller. */
export interface Trial {
  op: RecordOp;
  model: Model;
  /** For each record, what differs from a plain one. */
  records: Change[][];
  /** Whether the JSON spells what is not ASCII as escapes. */
  escaped: boolean;
}

export interface Change {
  /** A core field's name, or a field of the extension. */
  field: string | Field;
  /** An array is a set's members, in the order to be written. */
  value: string | string[] | boolean | number | null | undefined;
  /** Whether it is made after sealing. */
  late: boolean;
}

const FREE_CORE = ["event_id", "principal_id", "tool_name"];

export function randomTrial(random: Random, ops: readonly RecordOp[], models: readonly Model[]): Trial {
  const op = random.pick(ops);
  const model = random.pick(models);
  if (op === "verify" && model.fields.length > 0 && random.below(3) > 0) {
    return { op, model, records: [randomBreach(random, model)], escaped: false };
  }
  const fields = [...FREE_CORE, ...model.fields.filter(({ schema }) => hasType(schema, ""))];
  const records = Array.from({ length: op === "verify" ? 1 + random.below(3) : 1 }, () =>
    Array.from({ length: 1 + random.below(3) }, (): Change => {
      const field = random.pick(fields);
      return { field, value: randomValue(random, field), late: op === "verify" && random.below(20) === 0 };
    }),
  );
  return { op, model, records, escaped: random.below(2) === 0 };
}

export function requestOf({ op, model, records, escaped }: Trial): Request {
  const change = (record: Draft, each: Change): Draft => apply(record, each, model);
  const drafts = records.map((changes, position) =>
    changes.filter(({ late }) => !late).reduce(change, model.record(model.full, position)),
  );
  const texts = sealChain(drafts).map((sealed, position) => {
    const record = (records[position] ?? []).filter(({ late }) => late).reduce(change, sealed);
    return escaped ? asciiJson(record) : JSON.stringify(record);
  });
  return op === "verify" ? { op, records: texts } : { op, record: texts[0] as string };
}

/** Whether the right answer could rest on a ruling. It errs towards yes. */
export function needsRuling(trial: Trial): boolean {
  const { op, model, records } = trial;
  const changes = records.flat();
  const ids = changes.flatMap(({ field, value }) => (field === "event_id" ? [tidy(String(value))] : []));
  const sameIds = op === "verify" && new Set(ids).size < ids.length;
  if (records.some((each) => hasUnsettledOutcome(each, model))) return true;
  return sameIds || changes.some((change) => isUnsettled(change, trial));
}

/** Whether a record's decisions or outcome were changed to a pair that only one of our readings judges. */
function hasUnsettledOutcome(changes: Change[], model: Model): boolean {
  const binds = ({ field }: Change): boolean =>
    typeof field === "string" ? field === "outcome" : model.decisions.has(field.key);
  if (!changes.some(binds)) return false;
  const { outcome, extensions } = changes.reduce(
    (record, each) => apply(record, each, model),
    model.record(model.full),
  );
  const data = (extensions as Draft)[model.type] as Draft;
  const isReading = (key: string): boolean => isOurReading(`ext/${model.type}/@binding/${data[key]}/${outcome}`);
  return !OUTCOMES.includes(String(outcome)) || [...model.decisions.keys()].some(isReading);
}

function isUnsettled({ field, value }: Change, { op, model, records }: Trial): boolean {
  if (typeof field === "string") return typeof value === "string" && value.trim() === "";
  const decisions = model.decisions.get(field.key);
  if (value === undefined) return records.length > 1 || (decisions !== undefined && !field.required);
  if (op === "verify" && typeof value === "string" && isPlainlyInvalid(field, value)) return false;
  if (decisions) return !decisions.includes(value as string);
  if (!Array.isArray(value)) return typeof value === "string" && !field.free;
  const plain = (member: string): boolean => member !== "" && member === tidy(member) && !/\s/.test(member);
  return !value.every(plain) || new Set(value).size < value.length || encode(field, value).length > CAP;
}

function randomValue(random: Random, field: Change["field"]): Change["value"] {
  if (random.below(10) === 0) return random.pick([null, undefined, true, false, 0, 1.5]);
  if (typeof field === "string" || !field.schema.format?.endsWith("-set")) return randomText(random);
  const members = Array.from({ length: 1 + random.below(3) }, () => tidy(randomText(random)));
  return random.below(4) === 0 ? members : members.sort(byUtf8);
}

function encode(field: Change["field"], members: string[]): string {
  return typeof field !== "string" && field.schema.format === "word-set" ? members.join(" ") : JSON.stringify(members);
}

function apply(record: Draft, { field, value }: Change, { type }: Model): Draft {
  const stored: Json | undefined = Array.isArray(value) ? encode(field, value) : value;
  if (typeof field === "string") return { ...record, [field]: stored };
  const data = (record.extensions as Draft)[type] as Draft;
  return { ...record, extensions: { [type]: { ...data, [field.key]: stored } } };
}
