import type { Extension } from "@audit-record/core";
import { pageBanner } from "../code/banner.js";
import { table, text } from "../code/markdown.js";
import { namesOf } from "../extension/names.js";
import { referencePage } from "../extension/reference.js";
import type { Output, Registry } from "../output.js";
import { BEYOND_JSON_SCHEMA } from "../whole-record.js";

/** The manual's page for each extension, and its list of them. */
export const referencePages: Output<Registry> = {
  owns: ["docs/extensions", "docs/extensions.md"],
  files({ extensions }) {
    const pages = extensions.map((extension) => [
      `docs/extensions/${extension.type}.md`,
      pageBanner(namesOf(extension.type).source) + referencePage(extension),
    ]);
    return {
      ...Object.fromEntries(pages),
      "docs/extensions.md": pageBanner("registry/extensions") + listPage(extensions),
    };
  },
};

function listPage(extensions: readonly Extension[]): string {
  const rows = extensions.map(({ type, entry }) => [
    `[\`${type}\`](extensions/${type}.md)`,
    entry["x-registration"].status,
    text(entry.description),
  ]);
  return `# Registered extensions

Every record carries at least one of these. To add another, see [Registering an extension](registering.md).

${table(["Type id", "Status", "Records"], rows)}

## For other languages

| File | Holds |
| --- | --- |
| [registry/generated/record.schema.json](../registry/generated/record.schema.json) | One JSON Schema (2020-12) of a whole record, with every extension and outcome binding. It refers to no other file and uses no custom keyword or format. |
| [registry/generated/index.json](../registry/generated/index.json) | Each extension's type id, status, reference, event types, package and the path of its entry. |

A record that passes the schema is not yet verified. JSON Schema cannot check:

${BEYOND_JSON_SCHEMA.map((rule) => `- ${rule}`).join(";\n")}.
`;
}
