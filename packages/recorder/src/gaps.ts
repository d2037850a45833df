import { GAP_EVENT_TYPE } from "@audit-record/chain/internal";
import { AuditRecordError } from "@audit-record/core";
import { decodeJson, type JsonObject } from "@audit-record/core/internal";
import { callerGovernance } from "@audit-record/ext-caller-governance";
import { type Entry, type EntryMaker, entryMaker } from "./entry.js";
import { stamp } from "./ids.js";
import { describeThrown, type Report } from "./report.js";
import type { Damage } from "./store.js";
import type { Gap, RecorderOptions } from "./types.js";

const GAP = { principal_id: "audit-record", event_type: GAP_EVENT_TYPE, tool_name: null, outcome: "error" };

/** Counts lost events by cause, and writes the `audit_gap` records that own up to them. */
export class Gaps {
  readonly #open = new Map<Gap["cause"], Omit<Gap, "summary">>();
  readonly #makeDefault: EntryMaker = entryMaker([callerGovernance], "gap");
  readonly #makeCustom: EntryMaker;
  readonly #describe: RecorderOptions["describeGap"];
  readonly #report: Report;

  constructor({ extensions, describeGap }: Pick<RecorderOptions, "extensions" | "describeGap">, report: Report) {
    this.#makeCustom = entryMaker(extensions, "gap");
    this.#describe = describeGap;
    this.#report = report;
  }

  /** Whether any loss is still without its record. */
  get owed(): boolean {
    return this.#open.size > 0;
  }

  /** Counts one lost event, and says whether it is the first of its gap. */
  count(cause: Gap["cause"], time: string): boolean {
    const gap = this.#open.get(cause) ?? { lost: 0, from: time, to: time, cause };
    this.#open.set(cause, gap);
    gap.lost++;
    // The clock may step back.
    if (time < gap.from) gap.from = time;
    if (time > gap.to) gap.to = time;
    return gap.lost === 1;
  }

  /** A record for each cause counted since the last call. */
  take(): Entry[] {
    const gaps = [...this.#open.values()];
    this.#open.clear();
    return gaps.map((gap) => this.#entryFor(gap));
  }

  /** The record for a damaged end of the chain. It takes the time of the record that it will precede, if any. */
  forDamage({ cause, message, since }: Damage, time: string = stamp().occurred_at): Entry {
    this.#report(new AuditRecordError(cause, `${message} An audit_gap record says so.`));
    return this.#entryFor({ lost: 1, from: since !== undefined && since < time ? since : time, to: time, cause }, time);
  }

  #entryFor(counted: Omit<Gap, "summary">, time?: string): Entry {
    const summary = `lost=${counted.lost} from=${counted.from} to=${counted.to} cause=${counted.cause}`;
    const own = { ...stamp(), ...(time === undefined ? {} : { occurred_at: time }) };
    if (this.#describe !== undefined) {
      try {
        const { principal_id = GAP.principal_id, extensions } = this.#describe({ ...counted, summary });
        return this.#makeCustom({ ...GAP, principal_id, extensions }, own);
      } catch (cause) {
        const message = `describeGap failed, so the gap is recorded in the default form. ${describeThrown(cause)}`;
        this.#report(new AuditRecordError("invalid-gap", message, { cause }));
      }
    }
    return this.#makeDefault({ ...GAP, extensions: { [callerGovernance.type]: { purpose_declared: summary } } }, own);
  }
}

/** An emitter may record gaps of its own, but not in the recorder's name. */
export function refuseForgedGap({ prepared }: Entry): void {
  // The prepared text is judged, since it is normalised and no getter can change it.
  if (!prepared.after.startsWith(`,"principal_id":"${GAP.principal_id}",`)) return;
  const record = decodeJson<JsonObject>(`{${prepared.before}null${prepared.after}`);
  if (record.event_type !== GAP.event_type) return;
  const message = `Only the recorder writes ${GAP.event_type} records with the principal_id "${GAP.principal_id}".`;
  throw new AuditRecordError("invalid-event", message);
}
