import type { Attribution, SessionEnding } from "../session/events.js";
import { Session, type SessionOptions } from "../session/session.js";
import type { Caller, OpenCalls } from "./open-calls.js";

/** Most clients never close their sessions, so only this many are remembered. */
const MAX_SESSIONS = 10_000;

interface OpenSession {
  attribution: Attribution;
  callerKey: string;
  /** The path at which the server began the session. What it answers at another path says nothing of the session. */
  path: string;
}

/** Records the start and the close of the sessions that a server gives out. */
export class OpenSessions {
  readonly #options: SessionOptions;
  readonly #calls: OpenCalls;
  /** By digest, the least recently used first. */
  readonly #sessions = new Map<string, OpenSession>();

  constructor(options: SessionOptions, calls: OpenCalls) {
    this.#calls = calls;
    this.#options = options;
  }

  start(id: string, { attribution, key }: Caller, path: string): void {
    if (this.#sessions.has(id)) return;
    new Session(this.#options).start(id, attribution);
    this.#sessions.set(id, { attribution, callerKey: key, path });
    for (const [oldest, session] of this.#sessions) {
      if (this.#sessions.size <= MAX_SESSIONS) break;
      this.#close(oldest, session.attribution, "forgotten");
    }
  }

  /** Takes the status of the answer to a request in a session, which may show that the session is over. */
  noteAnswer(id: string, caller: Caller, method: string, path: string, status: number): void {
    const session = this.#sessions.get(id);
    if (session?.path !== path) return;
    const deleted = method === "DELETE" && status < 300;
    // A server may also say 404 to someone who does not own the session, or to a GET for which it has no route.
    const expired = method === "POST" && status === 404 && caller.key === session.callerKey;
    if (deleted || expired) {
      this.#calls.endSuspended(caller);
      this.#close(id, caller.attribution, deleted ? "deleted" : "expired");
    } else if (status < 300 && this.#sessions.delete(id)) this.#sessions.set(id, session);
  }

  closeAll(): void {
    for (const [id, { attribution }] of this.#sessions) this.#close(id, attribution, "proxy stopped");
  }

  #close(id: string, attribution: Attribution, ending: SessionEnding): void {
    this.#sessions.delete(id);
    new Session(this.#options, id).end(attribution, ending);
  }
}
