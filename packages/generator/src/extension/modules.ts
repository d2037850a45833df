import type { Extension } from "@audit-record/core";
import { literal } from "../code/literal.js";
import { text } from "../code/markdown.js";
import type { Names } from "./names.js";

/** The package's public face. Its imports begin with `$`, which no name made from a type id can. */
export function indexModule({ type, entry }: Extension, { value, data }: Names): string {
  const deprecated = entry["x-registration"].status === "deprecated";
  return `import type { Extension as $Extension } from "@audit-record/core";
import { isValidData as $isValidData, readTolerantly as $readTolerantly } from "@audit-record/core/internal";
import { entry as $entry } from "./entry.js";
import type { ${data}, ${data}Input } from "./types.js";

export type { ${data}, ${data}Input };

/**
 * The \`${type}\` extension, for the \`extensions\` option of sealing, recording and verifying.
 *
 * ${text(entry.description)}
 *${deprecated ? "\n * @deprecated Old records still verify, but new ones should not carry it.\n *" : ""}
 * @example
 * \`\`\`ts
 * const report = await verifyChain(lines, { extensions: [${value}] });
 * \`\`\`
 */
export const ${value}: $Extension<"${type}", ${data}, ${data}Input> = { type: "${type}", entry: $entry };

/**
 * Whether a verifier accepts this as the extension's data. It does not judge the record's outcome.
 *
 * @example
 * \`\`\`ts
 * if (!is${data}(record.extensions["${type}"])) console.log("absent or invalid");
 * \`\`\`
 */
export function is${data}(data: unknown): data is ${data} {
  return $isValidData($entry, data);
}

/**
 * Reads the extension's data as a consumer should: a field or value that this version does not know counts as absent.
 *
 * @returns The known fields, or undefined if \`data\` is not an object.
 * @example
 * \`\`\`ts
 * const known = read${data}(record.extensions["${type}"]);
 * \`\`\`
 */
export function read${data}(data: unknown): Partial<${data}> | undefined {
  return $readTolerantly($entry, data) as Partial<${data}> | undefined;
}
`;
}

/** The entry itself, which core validates from. */
export function entryModule({ entry }: Extension): string {
  return `import type { ExtensionEntry } from "@audit-record/core";

export const entry = ${literal(entry)} as ExtensionEntry;
`;
}
