import type { Extension, ExtensionEntry } from "@audit-record/core";
import { type BindingSchema, bindingsOf, type FieldSchema, FORMATS } from "@audit-record/core/internal";
import { json } from "../code/literal.js";
import { code, link, table, text } from "../code/markdown.js";
import { namesOf } from "./names.js";

/** Everything about one extension, as Markdown. It is both the package's README and the manual's reference page. */
export function referencePage({ type, entry }: Extension): string {
  const { status, reference, eventTypes } = entry["x-registration"];
  const fields = Object.entries(entry.properties).map(([name, schema]) => [
    code(name),
    describePresence(name, entry),
    describeValues(schema),
    text(schema.description),
  ]);
  const events = Object.entries(eventTypes).map(([name, when]) => [code(name), text(when)]);
  const sections = [
    `# ${text(entry.title)}`,
    text(entry.description),
    `An audit record extension. Type id: \`${type}\`. Status: ${status}. Reference: ${link(reference)}`,
    "## Fields",
    table(["Field", "Presence", "Values", "Holds"], fields),
    "## Event types",
    table(["Event type", "Recorded when"], events),
    "## Outcome",
    describeBinding(entry),
    "## Examples",
    ...entry.examples.map(showExample),
    "## Package",
    describePackage(type),
  ];
  return `${sections.join("\n\n")}\n`;
}

// typedoc ends a fence at backticks in the middle of a line, and follows the links that come after them.
function showExample(example: unknown): string {
  return `\`\`\`json\n${json(example).replaceAll("`", "\\u0060")}\n\`\`\``;
}

function describePresence(name: string, { required = [], dependentRequired = {} }: ExtensionEntry): string {
  if (required.includes(name)) return "required";
  const dependents = Object.keys(dependentRequired).filter((field) => dependentRequired[field]?.includes(name));
  return dependents.length > 0 ? `required with ${dependents.map(code).join(" or ")}` : "optional";
}

function describeValues(schema: FieldSchema): string {
  if (schema.enum) return schema.enum.map((value) => code(JSON.stringify(value))).join(", ");
  const parts = [[schema.type].flat().join(" or ")];
  if (schema.format) parts.push(`\`${schema.format}\`: ${text(FORMATS[schema.format].expected)}`);
  if (schema.pattern !== undefined) parts.push(`matches ${code(schema.pattern)}`);
  if (schema.minLength !== undefined) parts.push(`length at least ${schema.minLength}`);
  if (schema.maxLength !== undefined) parts.push(`length at most ${schema.maxLength}`);
  return parts.join("; ");
}

function describeBinding(entry: ExtensionEntry): string {
  const tables = bindingsOf(entry).map(bindingTable);
  if (tables.length === 0) return "This extension goes with any outcome.";
  if (tables.length > 1) tables.unshift("The outcome must agree with every one of these tables.");
  return `${tables.join("\n\n")}

The outcome \`error\` is always legal. On a record with several extensions the outcome may be stricter than the table says (\`allowed\`, then \`deferred\`, then \`denied\`), but never laxer.`;
}

function bindingTable({ field, values, otherwise }: BindingSchema): string {
  const list = (outcomes: string[]): string => outcomes.map(code).join(" or ");
  const rows = Object.entries(values).map(([value, outcomes]) => [code(value), list(outcomes)]);
  rows.push(["any other value", otherwise ? list(otherwise) : "any"]);
  return table([code(field), "The record's outcome"], rows);
}

function describePackage(type: string): string {
  const { packageName, value, data } = namesOf(type);
  const exports = table(
    ["Export", "Use"],
    [
      [`\`${value}\``, "Goes in the `extensions` option of sealing, recording and verifying."],
      [`\`${data}\`, \`${data}Input\``, "The data's type as stored, and as a writer may give it."],
      [`\`is${data}(data)\``, "Says whether a verifier accepts the data."],
      [`\`read${data}(data)\``, "Returns the known fields. An unknown field or value counts as absent."],
    ],
  );
  // The manual's test can import only packages that are listed by hand, so the generator's own test runs this sample.
  return `\`${packageName}\` depends only on \`@audit-record/core\`.

${exports}

\`\`\`js no-run
import { ${value}, is${data} } from "${packageName}";

console.log(is${data}(${value}.entry.examples[0])); // true
\`\`\``;
}
