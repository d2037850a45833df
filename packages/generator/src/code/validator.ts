import type { CodeKeywordDefinition, SchemaObject } from "ajv";
import { _, Ajv2020, str } from "ajv/dist/2020.js";
import standalone from "ajv/dist/standalone/index.js";

interface ValidatorOptions {
  /** The name that the module exports. */
  name: string;
  /** Where the module imports `FORMATS` from, if its schema uses a format. */
  formatsFrom?: string;
  /** Whether to go on after the first error. On by default. */
  allErrors?: boolean;
}

const VALIDATOR_TYPE = `{
  (data: unknown): boolean;
  errors?: { instancePath: string; keyword: string; params: Record<string, unknown>; message?: string }[] | null;
}`;

/** The source of a TypeScript module that validates against a schema, and needs no ajv at run time. */
export function compileValidator(schema: SchemaObject, options: ValidatorOptions): string {
  const { name, formatsFrom = "@audit-record/core/internal", allErrors = true } = options;
  const ajv = new Ajv2020({
    allErrors,
    allowUnionTypes: true,
    loopEnum: Number.POSITIVE_INFINITY,
    code: { source: true, esm: true, lines: true },
  });
  ajv.validateSchema(schema, true);
  ajv.removeKeyword("minLength").removeKeyword("maxLength").addKeyword(lengthKeyword());
  ajv.removeKeyword("format").addKeyword(formatKeyword());

  const code = standalone.default(ajv, ajv.compile(schema));
  const [exports, validate] =
    /^"use strict";\s*export const validate = (\w+);\s*export default \w+;\s*/.exec(code) ?? [];
  if (exports === undefined) throw new Error("ajv's standalone code no longer begins as the generator expects.");
  const helper = /^const \w+ = require\("(.*?)"\)/m.exec(code)?.[1];
  if (helper) throw new Error(`${name} would need ${helper} at run time. Avoid the keyword that calls for it.`);

  return [
    "// @ts-nocheck",
    ...(/^if\(!FORMATS\[/m.test(code) ? [`import { FORMATS } from ${JSON.stringify(formatsFrom)};`] : []),
    `export const ${name}: ${VALIDATOR_TYPE} = ${validate};`,
    `${code.slice(exports.length).trimEnd()}\n`,
  ].join("\n");
}

/** ajv's own length keywords import a helper and walk every string. These count code points only in a close call. */
function lengthKeyword(): CodeKeywordDefinition {
  return {
    keyword: ["minLength", "maxLength"],
    type: "string",
    schemaType: "number",
    before: "pattern",
    error: {
      message: ({ keyword, schemaCode }) =>
        str`must NOT have ${keyword === "minLength" ? "fewer" : "more"} than ${schemaCode} characters`,
      params: ({ schemaCode }) => _`{limit: ${schemaCode}}`,
    },
    code(context): void {
      const { keyword, data, schema: limit } = context;
      if (keyword === "maxLength") context.fail(_`${data}.length > ${limit} && [...${data}].length > ${limit}`);
      else if (limit <= 1) context.fail(_`${data}.length < ${limit}`);
      else context.fail(_`${data}.length < ${2 * limit} && [...${data}].length < ${limit}`);
    },
  };
}

/** Formats are written once, in core. */
function formatKeyword(): CodeKeywordDefinition {
  return {
    keyword: "format",
    type: "string",
    schemaType: "string",
    error: {
      message: ({ schemaCode }) => str`must match format "${schemaCode}"`,
      params: ({ schemaCode }) => _`{format: ${schemaCode}}`,
    },
    code: (context) => context.fail(_`!FORMATS[${context.schema}].test(${context.data})`),
  };
}
