import type { AuditRecord } from "@audit-record/core";
import { normalizeString, quote } from "@audit-record/core/internal";
import { parseBound, parseInstant } from "./time.js";

/** The filters of `show` and `export`. */
export interface FilterFlags {
  principal?: string[];
  tool?: string[];
  outcome?: string[];
  eventType?: string[];
  since?: string;
  until?: string;
}

/** Chooses records by their normalised, protected values: all the filters must hold, each for any of its values. */
export class RecordFilter {
  /** Whether any filter was given. */
  readonly active: boolean;
  /** How many records were left out only because they, or their times, could not be read. */
  undecided = 0;
  readonly #wanted: [field: keyof AuditRecord, values: Set<unknown>][] = [];
  readonly #period: { since: number; until: number } | undefined;

  constructor({ principal, tool, outcome, eventType, since, until }: FilterFlags) {
    const fields = { principal_id: principal, tool_name: tool, outcome, event_type: eventType };
    for (const [field, values] of Object.entries(fields)) {
      if (values?.length) this.#wanted.push([field as keyof AuditRecord, new Set(values.map(normalize))]);
    }
    if (since !== undefined || until !== undefined) {
      this.#period = {
        since: since === undefined ? -Infinity : parseBound(since, "--since"),
        until: until === undefined ? Infinity : parseBound(until, "--until"),
      };
      if (this.#period.since > this.#period.until) throw new Error(`--since ${since} is after --until ${until}.`);
    }
    this.active = this.#wanted.length > 0 || this.#period !== undefined;
  }

  accepts(record: AuditRecord | undefined): boolean {
    if (!this.active) return true;
    if (record === undefined) return this.#cannotTell();
    if (!this.#wanted.every(([field, values]) => values.has(record[field]))) return false;
    if (this.#period === undefined) return true;
    const time = parseInstant(record.occurred_at);
    return time === undefined ? this.#cannotTell() : time >= this.#period.since && time <= this.#period.until;
  }

  #cannotTell(): false {
    this.undecided++;
    return false;
  }
}

function normalize(value: string): string {
  const normalized = normalizeString(value);
  if (typeof normalized === "string") return normalized;
  throw new Error(`No record can match ${quote(value)}: it ${normalized.problem}.`);
}
