/** Where a recorder's records go: one append-only chain. A store does no work until it is opened or appended to. */
export interface Store {
  /**
   * Names the chain, so that a journal can tell which store its events belong to. It is the same for every spelling of
   * the location, holds no password, and is known without a connection.
   */
  readonly identity?: string | undefined;
  /** Checks that the store can be written, and creates it if it may. Calling this is optional: `append` does so too. */
  open(): Promise<void>;
  /**
   * Takes the chain's lock, seals the batch on to the last record, and resolves once every line is durable. After a
   * rejection the recorder calls it again with the same batch, until it succeeds.
   */
  append(batch: Batch): Promise<void>;
  /**
   * Cuts short any wait for a lock or a server, and resolves once nothing of the store's is under way. The recorder
   * gives it one second.
   */
  close(): Promise<void>;
}

/** Records that wait for their place in a chain. */
export interface Batch {
  /** The ids that an earlier attempt sealed, and may have written. Confirm those that are there before sealing again. */
  readonly inDoubt: readonly string[];
  /** The `event_hash` after which the records in doubt were first sealed. A search for them need go back no further. */
  readonly inDoubtAfter?: string | null | undefined;
  /** Says that other writers are making progress while this one waits for the lock, so the store is busy and not dead. */
  reportProgress?(): void;
  /** Says that these records are durable, so that `seal` leaves them out. A resolved `append` confirms all. */
  confirm(eventIds: Iterable<string>): void;
  /**
   * Links the unconfirmed records, of which there may be none. Call it only while holding the lock.
   *
   * @param previousHash - The `event_hash` of the chain's last record, or `null` if the chain is empty.
   * @param damage - What was wrong with the chain's end. An `audit_gap` record then comes first, and says so.
   */
  seal(previousHash: string | null, damage?: Damage): SealedRecord[];
}

/** A record in its place. */
export interface SealedRecord {
  eventId: string;
  /** Its `event_hash`. */
  hash: string;
  /** The text to store, without a line ending. */
  line: string;
}

/** What a store found wrong at the end of its chain. */
export interface Damage {
  cause: "torn-tail" | "damaged-record" | "vanished-records";
  /** How many records are known to be lost, if that is more than one. */
  lost?: number | undefined;
  /** Says where, for the operator. */
  message: string;
  /** The time of the last record before the damage, if that is known. */
  since?: string | undefined;
}

/** Options that every store of ours takes. */
export interface StoreOptions {
  /** The `verification_procedure_ref` for the manifest of a new store: an absolute URI. It cannot be changed later. */
  verifierRef?: string | undefined;
}
