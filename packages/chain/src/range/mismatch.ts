import {
  canonicalForm,
  isObject,
  type JsonObject,
  quote,
  type Rules,
  unicodeEscape,
} from "@audit-record/core/internal";
import { ALGORITHMS, type Algorithm, digest, digitsOf } from "../algorithms.js";

export const WRONG_HASH = "The event_hash is not the hash of this record.";

const NON_ASCII = /[^ -~]+/g;
const HAS_ZONE = /^.{19,32}(?:Z|[+-]\d\d(?::?\d\d)?)$/;
const STRING_OR_SEPARATOR = /"[^"\\]*(?:\\.[^"\\]*)*"|[:,]/gs;
// Each guess at the dropped nulls costs a hash, so a range of records that were really edited gets only this many.
const NULL_GUESSES_PER_RANGE = 512;
const LONGEST_GUESSED_RECORD = 16_384;

/** What a producer may have done instead of §2.3, and the text that it would then have hashed. */
const PRODUCER_MISTAKES: [string, (canonical: string, stored: JsonObject) => string][] = [
  ["with non-ASCII characters escaped as \\uXXXX", (canonical) => canonical.replace(NON_ASCII, unicodeEscape)],
  ["with <, > and & escaped for HTML", (canonical) => canonical.replace(/[<>&\u2028\u2029]/g, unicodeEscape)],
  ["with / escaped as \\/", (canonical) => canonical.replaceAll("/", "\\/")],
  ["with its strings not normalised (NFC, outer spaces)", unnormalized],
  [
    "with non-ASCII escaped and strings not normalised",
    (canonical, stored) => unnormalized(canonical, stored).replace(NON_ASCII, unicodeEscape),
  ],
  [
    "with a space after each colon and comma",
    (canonical) => canonical.replace(STRING_OR_SEPARATOR, (token) => (token.length === 1 ? `${token} ` : token)),
  ],
];

type FieldPath = [type: string, name: string];

/**
 * Says why a stored hash may be wrong. The cause is an edit, unless the hash matches once a common mistake of
 * producers or exports is undone. The record fails either way.
 */
export class MismatchExplainer {
  private nullGuessesLeft = NULL_GUESSES_PER_RANGE;
  /** The sets of fields that have proved to be dropped nulls. One writer has few such sets, so they are tried first. */
  private droppedBefore: FieldPath[][] = [];

  constructor(
    private readonly rules: Rules,
    private readonly algorithm: Algorithm,
  ) {}

  /** Forgets earlier records, so that a range gets the same messages on whichever thread it is checked. */
  reset(): void {
    this.nullGuessesLeft = NULL_GUESSES_PER_RANGE;
    this.droppedBefore = [];
  }

  explain(stored: JsonObject, canonical: string, recomputed: string): string {
    const hash = stored.event_hash;
    if (typeof hash !== "string") return `${WRONG_HASH} It is ${quote(hash)}, so nothing protects the record.`;
    const cause =
      this.findProducerMistake(stored, canonical, recomputed, hash) ??
      this.findOtherAlgorithm(canonical, hash) ??
      this.findExportMistake(stored, canonical, hash) ??
      `The record or its hash was changed after sealing: it now hashes to ${recomputed}.`;
    return `${WRONG_HASH} ${cause}`;
  }

  private findProducerMistake(
    stored: JsonObject,
    canonical: string,
    recomputed: string,
    hash: string,
  ): string | undefined {
    const blame = "so the producer is the likely cause, not an edit.";
    if (hash.toLowerCase() === recomputed) return `It matches but for its upper-case letters, ${blame}`;
    for (const [mistake, rewrite] of PRODUCER_MISTAKES) {
      const text = rewrite(canonical, stored);
      if (text !== canonical && digest(this.algorithm, text) === hash)
        return `It matches the record written ${mistake}, ${blame}`;
    }
    return undefined;
  }

  private findOtherAlgorithm(canonical: string, hash: string): string | undefined {
    const other = ALGORITHMS.find(
      (each) => digitsOf(each) === hash.length && each !== this.algorithm && digest(each, canonical) === hash,
    );
    return other && `It matches under ${other}: give a manifest that names it, with \`manifest\`.`;
  }

  private findExportMistake(stored: JsonObject, canonical: string, hash: string): string | undefined {
    if (this.hashesTo(hash, withContractTime(stored))) {
      return "It matches once occurred_at is written as YYYY-MM-DDTHH:MM:SS.mmmZ, so the export probably reformatted the time.";
    }
    if (canonical.includes("\\\\") && digest(this.algorithm, canonical.replaceAll("\\\\\\\\", "\\\\")) === hash) {
      return "It matches once its backslashes are halved, so it probably came from PostgreSQL's COPY. Export it again with a plain SELECT and psql -At.";
    }
    const dropped = canonical.length > LONGEST_GUESSED_RECORD ? undefined : this.findDroppedNulls(stored, hash);
    if (dropped === undefined) return undefined;
    const names = dropped.map((path) => path.join(".")).join(", ");
    return `It matches once ${names} ${dropped.length === 1 ? "is" : "are"} put back as null, so the export probably dropped null values. Export it again with its nulls.`;
  }

  private findDroppedNulls(stored: JsonObject, hash: string): FieldPath[] | undefined {
    const known = this.droppedBefore.find((paths) => this.hashesTo(hash, withNulls(stored, paths)));
    if (known !== undefined || this.nullGuessesLeft === 0) return known;
    for (const paths of subsetsOf(this.absentNullableFields(stored))) {
      if (this.nullGuessesLeft === 0) break;
      this.nullGuessesLeft--;
      if (!this.hashesTo(hash, withNulls(stored, paths))) continue;
      this.droppedBefore.push(paths);
      return paths;
    }
    return undefined;
  }

  private absentNullableFields({ extensions }: JsonObject): FieldPath[] {
    return Object.entries(isObject(extensions) ? extensions : {}).flatMap(([type, data]) =>
      [...(this.rules.get(type)?.fields ?? [])]
        .filter(([name, { check }]) => isObject(data) && !Object.hasOwn(data, name) && check(null) === undefined)
        .map(([name]): FieldPath => [type, name]),
    );
  }

  private hashesTo(hash: string, record: JsonObject | undefined): boolean {
    const form = record && canonicalForm(record);
    return form?.ok === true && digest(this.algorithm, form.canonical) === hash;
  }
}

function unnormalized(canonical: string, stored: JsonObject): string {
  const form = canonicalForm(stored, (text) => text);
  return form.ok ? form.canonical : canonical;
}

/** The record with its time in the contract's form, if a database or a JSON library has written it in another. */
function withContractTime(stored: JsonObject): JsonObject | undefined {
  const given = stored.occurred_at;
  const time = typeof given === "string" && HAS_ZONE.test(given) ? new Date(given).toJSON() : null;
  return time === null || time === given ? undefined : { ...stored, occurred_at: time };
}

/** The record with those extension fields set to null, unless it has one of them already. */
function withNulls(stored: JsonObject, paths: FieldPath[]): JsonObject | undefined {
  const extensions = { ...(stored.extensions as JsonObject) };
  for (const [type, name] of paths) {
    const data = extensions[type];
    if (!isObject(data) || Object.hasOwn(data, name)) return undefined;
    extensions[type] = { ...data, [name]: null };
  }
  return { ...stored, extensions };
}

/** Every subset but the empty one. */
function* subsetsOf<Item>(items: Item[]): Generator<Item[]> {
  for (let bits = 1; bits < 2 ** Math.min(items.length, 30); bits++) {
    yield items.filter((_, index) => index < 30 && (bits >> index) & 1);
  }
}
