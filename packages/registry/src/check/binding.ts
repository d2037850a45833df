import { type BindingSchema, type FieldSchema, quote } from "@audit-record/core/internal";
import { type Fault, fault } from "../problem.js";
import { valueJudge } from "./fields.js";

/** Whether a binding's field and values exist. `sound` holds the fields that have no problem of their own. */
export function checkBinding(
  binding: BindingSchema,
  path: string[],
  names: string[],
  sound: Map<string, FieldSchema>,
): Fault[] {
  if (!names.includes(binding.field)) {
    const fix = `Name one of the entry's fields: ${names.map(quote).join(", ")}.`;
    return [fault([...path, "field"], `The binding's field ${quote(binding.field)} does not exist.`, fix)];
  }
  const schema = sound.get(binding.field);
  if (schema === undefined) return [];
  const whyNot = valueJudge(schema);
  return Object.keys(binding.values).flatMap((key) => {
    const reason = whyNot(boundValue(key, schema));
    const fix = `Correct or remove it, or let ${quote(binding.field)} hold it.`;
    return reason ? [fault([...path, "values", key], `The bound value ${quote(key)} ${reason}.`, fix)] : [];
  });
}

/** The value that a key of `values` stands for. */
function boundValue(key: string, schema: FieldSchema): string | boolean {
  const isBoolean = [schema.type].flat().includes("boolean");
  return isBoolean && (key === "true" || key === "false") ? key === "true" : key;
}
