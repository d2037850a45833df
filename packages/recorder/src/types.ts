import type { AuditEvent, AuditRecordError, Extension } from "@audit-record/core";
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
  /** How many events may wait for the store: 100,000 by default. They may also hold no more than 128 Mi characters. */
  queueLimit?: number | undefined;
  /** Supplies the data of an `audit_gap` record. If it throws or its data is invalid, the default is recorded. */
  describeGap?: ((gap: Gap) => Pick<AuditEvent<NoInfer<E>>, "extensions"> & { principal_id?: string }) | undefined;
}

/** Turns events into sealed records in a store. */
export interface Recorder<E extends Extension = Extension> {
  /** Queues an event and returns at once. It never throws, and keeps no reference to the event. */
  record(event: RecorderEvent<E>): Receipt;
  /**
   * Waits for everything queued so far, for `timeoutMs` at most (10 seconds by default). It never rejects.
   *
   * @returns Whether all of it is durable. If not, the recorder keeps trying.
   */
  flush(options?: { timeoutMs?: number }): Promise<boolean>;
  /** As `flush`, and then closes the store. Events that are still unwritten are reported as lost. */
  close(options?: { timeoutMs?: number }): Promise<boolean>;
  /** The counts as of now. */
  readonly counters: Counters;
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
  /** Events that wait for the store. */
  pending: number;
  /** Events that were invalid, found the queue full, or were unwritten when the recorder closed. */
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
  cause: "invalid-event" | "overflow" | "store-failure" | Damage["cause"];
  /** `lost=N from=T to=T cause=C`: by default, caller-governance's `purpose_declared`. */
  summary: string;
}
