import type { Attribution } from "../session/events.js";
import type { Disposition } from "../session/messages.js";
import { Session, type SessionOptions } from "../session/session.js";
import type { Fields, Value } from "../wire/fields.js";
import { Refusal } from "./refusal.js";

/** How long a call whose stream has broken waits to be resumed, and how many may wait. */
const RESUME_MS = 5 * 60_000;
const MAX_SUSPENDED = 5000;
/** How many of a stream's latest event ids are kept. A client resumes from the last one that reached it. */
const MAX_EVENT_IDS = 32;
/** The most that all open calls may weigh, which is roughly their memory in bytes. */
const MAX_WEIGHT = 64 * 1024 * 1024;
const MESSAGE_WEIGHT = 1024;

/** Who sent a request. */
export interface Caller {
  attribution: Attribution;
  /** The digest of the request's `Mcp-Session-Id`. */
  sessionId: string | null;
  /** The verified identity, or else a digest of the credentials. */
  who: string;
  /** Equal for two requests only if both `sessionId` and `who` are. */
  key: string;
}

/** The calls of one HTTP request. They have a `Session` of their own, so equal ids in other requests mean nothing. */
export interface Exchange {
  readonly session: Session;
  readonly callerKey: string;
  readonly weight: number;
  readonly eventIds: string[];
  /** How many responses could carry the answers at this moment: the request's own, and those that resume it. */
  streams: number;
}

/** Follows calls from their request to their answer, across broken streams, in bounded memory. */
export class OpenCalls {
  readonly #options: SessionOptions;
  readonly #byCaller = new Map<string, Set<Exchange>>();
  /** The exchanges that have no stream and may yet be resumed, oldest first. */
  readonly #suspended = new Map<Exchange, NodeJS.Timeout>();
  #weight = 0;

  constructor(options: SessionOptions) {
    this.#options = options;
  }

  /** Whether any call waits for an answer on a stream that is open. */
  get awaitsAnswers(): boolean {
    return this.#all().some(({ streams }) => streams > 0);
  }

  /**
   * Records the calls among a request's messages. Gives their exchange, or undefined if none awaits an answer.
   *
   * @throws {@link Refusal}, before anything is recorded, if there is no room to follow them.
   */
  open(messages: readonly Fields[], caller: Caller): Exchange | undefined {
    const weight = this.#makeRoomFor(messages);
    const session = this.sessionFor(caller);
    for (const fields of messages) session.request(fields, () => caller.attribution);
    return this.#follow(session, weight, caller);
  }

  /** A session for the calls of one request. */
  sessionFor({ sessionId }: Pick<Caller, "sessionId">): Session {
    return new Session(this.#options, sessionId);
  }

  /** As `open`, for messages that a gate has already recorded in `session`. */
  adopt(session: Session, messages: readonly Fields[], caller: Caller): Exchange | undefined {
    try {
      return this.#follow(session, this.#makeRoomFor(messages), caller);
    } catch (error) {
      session.abandonAll("http 503");
      throw error;
    }
  }

  #follow(session: Session, weight: number, { key }: Caller): Exchange | undefined {
    if (!session.awaitsCalls) return undefined;
    const exchange: Exchange = { session, callerKey: key, weight, eventIds: [], streams: 1 };
    this.#byCaller.set(key, (this.#byCaller.get(key) ?? new Set<Exchange>()).add(exchange));
    this.#weight += weight;
    return exchange;
  }

  /** Takes a message from one of an exchange's streams. */
  answer(exchange: Exchange, fields: Fields): void {
    exchange.session.response(fields);
    if (!exchange.session.awaitsCalls) this.#forget(exchange);
  }

  noteEventId({ eventIds }: Exchange, id: string): void {
    if (eventIds.at(-1) !== id && eventIds.push(id) > MAX_EVENT_IDS) eventIds.shift();
  }

  /** Adds a stream to the caller's exchange that had this event, if there is exactly one such exchange. */
  resume({ key }: Caller, lastEventId: string): Exchange | undefined {
    const [exchange, other] = this.#of(key).filter(({ eventIds }) => eventIds.includes(lastEventId));
    if (!exchange || other) return undefined;
    this.#unsuspend(exchange);
    exchange.streams++;
    return exchange;
  }

  /** Notes that a stream has ended. If it was the last and cannot be resumed, the open calls end with `disposition`. */
  detach(exchange: Exchange, disposition: Disposition): void {
    if (--exchange.streams > 0 || !exchange.session.awaitsCalls) return;
    if (exchange.eventIds.length === 0 || disposition === "cancelled") {
      this.end(exchange, disposition);
      return;
    }
    this.#suspended.set(exchange, setTimeout(() => this.end(exchange, "unanswered"), RESUME_MS).unref());
    if (this.#suspended.size > MAX_SUSPENDED) this.#endOldestSuspended();
  }

  /** Ends the caller's own call with this id. */
  cancel({ key }: Caller, id: Value): void {
    for (const exchange of this.#of(key)) {
      exchange.session.abandon({ id: [id] }, "cancelled");
      if (!exchange.session.awaitsCalls) this.#forget(exchange);
    }
  }

  /** Records a result for each call of the exchange that is still open. */
  end(exchange: Exchange, disposition: Disposition): void {
    exchange.session.abandonAll(disposition);
    this.#forget(exchange);
  }

  /** Ends the caller's calls that wait to be resumed, once its session is over. */
  endSuspended({ key }: Caller): void {
    for (const exchange of this.#of(key)) if (exchange.streams === 0) this.end(exchange, "unanswered");
  }

  endAll(): void {
    for (const exchange of this.#all()) this.end(exchange, "unanswered");
  }

  /** Gives the messages' weight. */
  #makeRoomFor(messages: readonly Fields[]): number {
    const weight = messages.reduce((sum, fields) => sum + weightOf(fields), 0);
    // A request with one ordinary message is always taken. The limit on connections bounds those.
    if (weight <= 2 * MESSAGE_WEIGHT) return weight;
    while (this.#weight + weight > MAX_WEIGHT) {
      if (!this.#endOldestSuspended()) throw new Refusal(503, "too many calls are in flight");
    }
    return weight;
  }

  #endOldestSuspended(): boolean {
    const [oldest] = this.#suspended.keys();
    if (!oldest) return false;
    this.end(oldest, "unanswered");
    this.#options.onNotice("too many calls wait to be resumed; the oldest was recorded as unanswered");
    return true;
  }

  #forget(exchange: Exchange): void {
    const ofCaller = this.#byCaller.get(exchange.callerKey);
    if (!ofCaller?.delete(exchange)) return;
    if (ofCaller.size === 0) this.#byCaller.delete(exchange.callerKey);
    this.#weight -= exchange.weight;
    this.#unsuspend(exchange);
  }

  #unsuspend(exchange: Exchange): void {
    clearTimeout(this.#suspended.get(exchange));
    this.#suspended.delete(exchange);
  }

  #of(callerKey: string): Exchange[] {
    return [...(this.#byCaller.get(callerKey) ?? [])];
  }

  #all(): Exchange[] {
    return [...this.#byCaller.values()].flatMap((exchanges) => [...exchanges]);
  }
}

function weightOf({ id = [], name = [], uri = [], purpose = [] }: Fields): number {
  let weight = MESSAGE_WEIGHT;
  for (const value of [...id, ...name, ...uri, ...purpose]) {
    if (typeof value === "string") weight += value.length;
    else if (typeof value === "object") weight += value?.numeral.length ?? 0;
  }
  return weight;
}
