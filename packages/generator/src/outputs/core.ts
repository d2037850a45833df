import { banner } from "../code/banner.js";
import { compileTypes } from "../code/types.js";
import { compileValidator } from "../code/validator.js";
import type { Output, Schemas } from "../output.js";

const RECORD = banner("registry/core/record.schema.json");
const ENTRY = banner("registry/core/entry.schema.json");
const MANIFEST = banner("registry/core/manifest.schema.json");

/** The record's type and validator, and the entry's type. */
export const coreCode: Output<Schemas> = {
  owns: ["packages/core/src/generated"],
  async files({ schema }) {
    // The record's schema leaves extension data to the entries, but its type says what all of them have in common.
    const record = schema("record");
    record.properties.extensions.tsType = "Record<string, Record<string, string | boolean | null>>";
    // The entry's schema uses if/then/else here for the sake of its error messages, and that has no type.
    const entry = schema("entry");
    entry.$defs.field.properties.type.tsType = '"string" | "boolean" | ("string" | "boolean" | "null")[]';
    return {
      "packages/core/src/generated/record.ts": RECORD + (await compileTypes(record)),
      "packages/core/src/generated/record-fields.ts": RECORD + scalarFields(schema("record").properties),
      "packages/core/src/generated/entry.ts": ENTRY + (await compileTypes(entry)),
      "packages/core/src/generated/validate-record.ts":
        RECORD + compileValidator(schema("record"), { name: "validateRecord", formatsFrom: "../formats.js" }),
    };
  },
};

/** The manifest's type and validator. */
export const chainCode: Output<Schemas> = {
  owns: ["packages/chain/src/generated"],
  async files({ schema }) {
    return {
      "packages/chain/src/generated/manifest.ts": MANIFEST + (await compileTypes(schema("manifest"))),
      "packages/chain/src/generated/validate-manifest.ts":
        MANIFEST + compileValidator(schema("manifest"), { name: "validateManifest" }),
    };
  },
};

/** The entry's validator. */
export const registryCode: Output<Schemas> = {
  owns: ["packages/registry/src/generated"],
  files({ schema }) {
    return {
      "packages/registry/src/generated/validate-entry.ts":
        ENTRY + compileValidator(schema("entry"), { name: "validateEntry" }),
    };
  },
};

// The verifier's fast path treats core fields as it does an extension's, so it needs their keywords as data.
function scalarFields(properties: Record<string, { type: unknown; title?: string; description?: string }>): string {
  const fields = Object.entries(properties)
    .filter(([, { type }]) => type !== "object")
    .map(([name, { title: _title, description: _description, ...keywords }]) => [name, keywords]);
  return `import type { FieldKeywords } from "../field-rule.js";

export const RECORD_FIELDS: Record<string, FieldKeywords> = ${JSON.stringify(Object.fromEntries(fields), null, 2)};
`;
}
