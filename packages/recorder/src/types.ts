import type { AuditEvent, AuditRecordError, Extension } from "@audit-record/core";
import type { SomeExtension } from "@audit-record/core/internal";
import type { JournalOptions } from "./journal/settings.js";
import type { Damage, Store } from "./store.js";

/** An event as a recorder takes it. Any other field is ignored, so an event cannot set its own id, time or hashes. */
export interface RecorderEvent<E extends Extension = Extension> extends AuditEvent<E> {
  /** The id that a recorder gave to an earlier event. This one's id is then that id, a dot and a fresh suffix. */
  follows?: string | null | undefined;
}

/** Options of {@link createRecorder}. */
export interface RecorderOptions<E extends Extension = Extension> {
  /** Closing the recorder closes it. */
  store: Store;
  /** The extensions that events may carry. The type of an event is inferred from them. */
  extensions: readonly E[];
  /** Hears at once of each invalid event, overflow and store failure. By default they go to standard error. */
  onError?: ((error: AuditRecordError) => void) | undefined;
  /** Keeps each event on disk until the store has it, and writes what dead recorders left there for the same store. */
  journal?: JournalOptions | undefined;
  /** How many events may wait in memory alone: 100,000 by default. They may also hold no more than 128 Mi characters. */
  queueLimit?: number | undefined;
  /** Supplies the data of an `audit_gap` record. If it throws or its data is invalid, the default is recorded. */
  describeGap?: ((gap: Gap) => NoInfer<Pick<AuditEvent<E>, "extensions">> & { principal_id?: string }) | undefined;
}

/** Turns events into sealed records in a store. */
export interface Recorder<E extends Extension = Extension> {
  /** Queues an event, in the journal if there is one, without waiting for the store. It never throws, and keeps no reference to the event. */
  record<Given = unknown>(event: RecorderEvent<E> & SomeExtension<Given>): Receipt;
  /**
   * Waits for everything queued so far, for `timeoutMs` at most (10 seconds by default). It never rejects.
   *
   * @returns Whether all of it is durable. If not, the recorder keeps trying.
   */
  flush(options?: WaitOptions): Promise<boolean>;
  /** As `flush`, and then closes the store. Unwritten events stay in the journal, or else are reported as lost. */
  close(options?: WaitOptions): Promise<boolean>;
  /** The counts as of now. */
  readonly counters: Counters;
}

/** The recorder that {@link createRecorder} makes. It can also tell a fast caller when to slow down. */
export interface PacedRecorder<E extends Extension = Extension> extends Recorder<E> {
  /**
   * Returns a promise while the queue or the journal is over a quarter full, and undefined otherwise. A caller that
   * waits for it before taking more input cannot overflow a store that works. A store that fails or stalls holds
   * nobody up, and nor does the backlog that it leaves, unless `dropNothing` is set.
   */
  ready(options?: { dropNothing?: boolean }): Promise<void> | undefined;
  /** Says why `record` would call an event invalid. It records, counts and reports nothing. */
  check(event: RecorderEvent<E>): AuditRecordError | undefined;
}

/** How long {@link Recorder.flush} and {@link Recorder.close} wait. */
export interface WaitOptions {
  /** The longest wait in all: 10 seconds by default, or no limit if `idleTimeoutMs` is given. */
  timeoutMs?: number;
  /** The longest wait for the store to make progress. A store that fails outright gets one second at most. */
  idleTimeoutMs?: number;
}

/** What {@link Recorder.record} gives for an event. */
export interface Receipt {
  /** The record's `event_id`. An event that is lost has one too, so that later events can follow it. */
  readonly eventId: string;
  /** Why the event was refused, if it was. This is known at once. */
  readonly error: AuditRecordError | undefined;
  /** Resolves to true once the record is durable, or to false if it was refused or the recorder closed before that. */
  durable(): Promise<boolean>;
}

/** Each event given to a recorder is counted in exactly one of `recorded`, `pending` and `lost`. */
export interface Counters {
  /** Events that are durable. */
  recorded: number;
  /** Events that wait for the store. After closing, those that were left in the journal. */
  pending: number;
  /** Events that were invalid, found no room, were damaged in the journal, or were only in memory when the recorder closed. */
  lost: number;
  /** Of the lost events, those that were invalid. */
  invalid: number;
  /** `audit_gap` records of the recorder's own that are durable. */
  gaps: number;
  /** Attempts to write that failed. */
  storeFailures: number;
}

/** Events that are missing from a trail. */
export interface Gap {
  lost: number;
  /** Timestamps between which they were lost. */
  from: string;
  to: string;
  cause:
    | "invalid-event"
    | "overflow"
    | "store-failure"
    | "journal-full"
    | "journal-failure"
    | "journal-damage"
    | Damage["cause"];
  /** `lost=N from=T to=T cause=C`: by default, caller-governance's `purpose_declared`. */
  summary: string;
}
