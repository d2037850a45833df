import { pointerTo, quote } from "@audit-record/core/internal";
import type { ErrorObject } from "ajv";
import type { Mistake } from "./json-file.js";

/** The parts of a schema from which a remedy is worded. */
interface Described {
  description?: string;
  enum?: unknown[];
  examples?: unknown[];
  default?: unknown;
  properties?: Record<string, Described>;
}

/** Checks a value against a JSON Schema, and fills in the schema's defaults. Remedies come from its annotations. */
export async function schemaMistakes(schema: object, value: unknown): Promise<Mistake[]> {
  // The validator is large, and a proxy with no policy never needs it.
  const { Ajv2020 } = await import("ajv/dist/2020.js");
  const ajv = new Ajv2020({ allErrors: true, verbose: true, useDefaults: true, validateSchema: false, meta: false });
  const validate = ajv.compile(schema);
  validate(value);
  return (validate.errors ?? []).map(describe);
}

function describe({ keyword, instancePath, params, parentSchema, data, message }: ErrorObject): Mistake {
  const schema = (parentSchema ?? {}) as Described;
  if (keyword === "additionalProperties") {
    const key: string = params.additionalProperty;
    const known = Object.keys(schema.properties ?? {}).filter((name) => name !== "$schema");
    return {
      pointer: instancePath + pointerTo([key]),
      message: `The key ${quote(key)} is unknown. Remove it, or use one of these: ${known.join(", ")}.`,
    };
  }
  if (keyword === "required") {
    const key: string = params.missingProperty;
    const remedy = remedyFrom(schema.properties?.[key] ?? {});
    return { pointer: instancePath, message: `The key ${quote(key)} is missing. Add it.${remedy}` };
  }
  const problem = keyword === "enum" || keyword === "pattern" ? "is not allowed here" : message;
  const subject = typeof data === "object" && data !== null ? "The value" : `The value ${quote(data)}`;
  return { pointer: instancePath, message: `${subject} ${problem}.${remedyFrom(schema)}` };
}

function remedyFrom(schema: Described): string {
  if (schema.enum) return ` Write one of these: ${schema.enum.map(quote).join(", ")}.`;
  const example = schema.examples?.[0] ?? schema.default;
  const meaning = schema.description === undefined ? "" : ` ${schema.description}`;
  return example === undefined ? meaning : `${meaning} For example: ${JSON.stringify(example)}`;
}
