import { quote } from "@audit-record/core/internal";
import { type Mistake, readJsonFile } from "../files/json-file.js";
import { schemaMistakes } from "../files/schema-mistakes.js";
import schema from "./trust-root.schema.json" with { type: "json" };

/** The signers that a host trusts, and the levels of clearance that they may grant. */
export interface TrustRoot {
  readonly scheme: {
    readonly name: string;
    readonly levels: readonly { readonly name: string; readonly rank: number; readonly aliases?: readonly string[] }[];
  };
  readonly keys: readonly {
    readonly id: string;
    /** The 32 bytes of an Ed25519 public key, in base64. */
    readonly publicKey: string;
    /** The time from which the key is no longer trusted. */
    readonly notAfter?: string;
    /** The names of the levels that the key may grant. It is a list and not a ceiling. */
    readonly approvedClearances: readonly string[];
  }[];
}

/**
 * Reads and checks a trust root.
 *
 * @throws `invalid-attestation`, with each mistake's place and remedy.
 * @example
 * ```ts
 * const trustRoot = await loadTrustRoot("roots.json");
 * ```
 */
export async function loadTrustRoot(path: string): Promise<TrustRoot> {
  const file = await readJsonFile(path, "invalid-attestation");
  const mistakes = await schemaMistakes(schema, file.value);
  if (mistakes.length === 0) mistakes.push(...repeatedNames(file.value as TrustRoot));
  if (mistakes.length > 0) throw await file.errorFor(mistakes);
  return file.value as TrustRoot;
}

/** The level that has this name or alias. */
export function levelNamed({ scheme }: TrustRoot, name: unknown): TrustRoot["scheme"]["levels"][number] | undefined {
  return scheme.levels.find((level) => level.name === name || level.aliases?.some((alias) => alias === name));
}

/** With two levels or two keys under one name, the order of the file would decide who is admitted. */
function repeatedNames({ scheme, keys }: TrustRoot): Mistake[] {
  const lists = {
    "/scheme/levels": scheme.levels.map(({ name, aliases = [] }) => [name, ...aliases]),
    "/keys": keys.map(({ id }) => [id]),
  };
  const mistakes: Mistake[] = [];
  for (const [pointer, entries] of Object.entries(lists)) {
    const seen = new Set<string>();
    for (const [index, names] of entries.entries()) {
      const repeated = names.find((name) => seen.has(name));
      for (const name of names) seen.add(name);
      if (repeated === undefined) continue;
      const message = `An earlier entry is also called ${quote(repeated)}. Rename or remove one of the two.`;
      mistakes.push({ pointer: `${pointer}/${index}`, message });
    }
  }
  return mistakes;
}
