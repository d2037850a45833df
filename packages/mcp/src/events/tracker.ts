import type { Fields, Value } from "../wire/fields.js";
import type { Attribution, EventWriter, OpenCall } from "./event-writer.js";
import { PendingRequests } from "./pending.js";
import { findDoubt, readClientPurpose, readTargets, type Target } from "./requests.js";
import { type Disposition, readDisposition } from "./responses.js";

export interface TrackerOptions {
  /** Take a call's purpose from its `_meta`, where it has one. */
  clientPurpose?: boolean | undefined;
  /** Hears of each message whose record may be incomplete. The text quotes nothing of the message. */
  onDoubt(doubt: string): void;
}

/** Turns one connection's messages into events: a record for each call as it passes, and one for how it ended. */
export class CallTracker {
  readonly #writer: EventWriter;
  readonly #options: TrackerOptions;
  /** Requests that are no calls wait here too, lest their answers be taken for a call's. */
  readonly #pending = new PendingRequests<OpenCall[]>();

  constructor(writer: EventWriter, options: TrackerOptions) {
    this.#writer = writer;
    this.#options = options;
  }

  /** Takes in a message from the client. `attribute` is asked only about calls. */
  fromClient(fields: Fields, attribute: (target: Target) => Attribution): void {
    if (!fields.method) return;
    const targets = readTargets(fields);
    const purpose = this.#options.clientPurpose ? readClientPurpose(fields) : undefined;
    const calls = targets.map((target) =>
      this.#writer.call(purpose === undefined ? attribute(target) : { ...attribute(target), purpose }, target),
    );
    const doubt = findDoubt(fields, targets);
    if (doubt) this.#options.onDoubt(doubt);

    if (fields.method.at(-1) === "notifications/cancelled") this.#settleById(fields.cancelledId, "cancelled");
    const id = fields.id?.at(-1);
    // A call sent as a notification may well be run, but no answer can name it.
    if (id === undefined) this.#settle(calls, "unanswered");
    else this.#await(id, calls, textLength(fields));
  }

  /** Takes in a message from the server. Its own requests have ids of their own, and are passed over. */
  fromServer(fields: Fields): void {
    const disposition = readDisposition(fields);
    if (disposition) this.#settleById(fields.id, disposition);
  }

  /** Ends a call that the transport, not a message, has ended. */
  abandon(fields: Fields, disposition: Disposition): void {
    this.#settleById(fields.id, disposition);
  }

  /** Ends every call still open. */
  close(disposition: Disposition = "unanswered"): void {
    this.#settle(this.#pending.takeAll().flat(), disposition);
  }

  #await(id: Value, calls: OpenCall[], size: number): void {
    if (calls.length > 0 && this.#pending.has(id)) {
      this.#options.onDoubt("a call's id equals one in flight; results are matched to them in order");
    }
    const evicted = this.#pending.add(id, calls, size).flat();
    if (evicted.length === 0) return;
    this.#settle(evicted, "unanswered");
    this.#options.onDoubt("too many calls are in flight; the oldest were recorded as unanswered");
  }

  #settleById(ids: Value[] | undefined, disposition: Disposition): void {
    const id = ids?.at(-1);
    if (id !== undefined) this.#settle(this.#pending.take(id) ?? [], disposition);
  }

  #settle(calls: readonly OpenCall[], disposition: Disposition): void {
    for (const call of calls) this.#writer.result(call, disposition);
  }
}

/** Counts the text before redaction, since a slice of a string keeps the whole alive. */
function textLength({ name = [], uri = [], purpose = [] }: Fields): number {
  let length = 0;
  for (const value of [...name, ...uri, ...purpose]) if (typeof value === "string") length += value.length;
  return length;
}
