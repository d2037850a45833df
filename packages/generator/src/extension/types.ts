import type { ExtensionEntry } from "@audit-record/core";
import { type FieldSchema, FORMATS } from "@audit-record/core/internal";
import { literal } from "../code/literal.js";
import { text } from "../code/markdown.js";
import { compileTypes } from "../code/types.js";
import type { Names } from "./names.js";

const INHERITED = /^(?:constructor|hasOwnProperty|isPrototypeOf|propertyIsEnumerable|to(?:Locale)?String|valueOf)$/;

// Each dependency doubles the cases that TypeScript considers, so any further ones are checked only at run time.
const MAX_TYPED_DEPENDENCIES = 8;

/** The types of an extension's data: as it is stored, and as a writer may give it. */
export async function typesModule(entry: ExtensionEntry, { data }: Names): Promise<string> {
  const input = `{@link ${data}} as a writer may give it: a set may be an array, which sealing encodes.`;
  const stored = await declare(data, text(entry.description), entry, false);
  return `${stored}\n${await declare(`${data}Input`, input, entry, true)}`;
}

async function declare(name: string, description: string, entry: ExtensionEntry, asInput: boolean): Promise<string> {
  // The library reads some keys as keywords wherever it meets them, so it never sees a field's real name.
  const fields = Object.entries(entry.properties);
  const declaration = await compileTypes({
    title: "Data",
    description,
    type: "object",
    required: fields.flatMap(([field], index) => (entry.required?.includes(field) ? [`field${index}`] : [])),
    properties: Object.fromEntries(
      fields.map(([field, schema], index) => {
        const { description, tsType } = fieldType(schema, asInput);
        // TypeScript finds these members on every object, so without this a writer could not leave the field out.
        const isInherited = asInput && INHERITED.test(field) && !entry.required?.includes(field);
        return [`field${index}`, { description, tsType: isInherited ? `${tsType} | {}["${field}"]` : tsType }];
      }),
    ),
  });
  // An alias, because an interface is not assignable to the `Record` in a record's `extensions`.
  return declaration
    .replace(/^export interface Data /m, `export type ${name} = `)
    .replace(/^ {2}field(\d+)(?=\??:)/gm, (_, index: string) => `  ${propertyKey(fields[Number(index)]?.[0] ?? "")}`)
    .replace(/\n$/, () => `${asInput ? dependencyTypes(entry).join("") : ""}\n`);
}

/**
 * For each field that requires others, a type which says that either it is absent or they are present. Only a writer's
 * type has these, since they would keep the stored type from fitting the `Record` in a record's `extensions`.
 */
function dependencyTypes({ properties, dependentRequired = {} }: ExtensionEntry): string[] {
  const member = (name: string): string =>
    `${propertyKey(name)}: ${fieldType(properties[name] as FieldSchema, true).tsType}`;
  return Object.entries(dependentRequired)
    .filter(([field, needed]) => needed.length > 0 && !INHERITED.test(field))
    .slice(0, MAX_TYPED_DEPENDENCIES)
    .map(([field, needed]) => ` & ({ ${propertyKey(field)}?: undefined } | { ${needed.map(member).join("; ")} })`);
}

function fieldType(schema: FieldSchema, asInput: boolean): { description: string; tsType: string } {
  const format = schema.format && FORMATS[schema.format];
  const description = text(format ? `${schema.description} Stored as ${format.expected}.` : schema.description);
  if (asInput && format?.encode && !schema.enum) {
    return { description, tsType: [schema.type, "readonly string[]"].flat().join(" | ") };
  }
  // The library would leave a line separator in a value as it is, and `declare` would take that for a line's start.
  return { description, tsType: (schema.enum?.map(literal) ?? [schema.type].flat()).join(" | ") };
}

function propertyKey(name: string): string {
  return /^[a-z_]\w*$/i.test(name) ? name : JSON.stringify(name);
}
