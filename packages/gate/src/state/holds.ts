import { randomBytes } from "node:crypto";
import { closeSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "@audit-record/core/internal";
import { exclusively, exists, OWNER_ONLY, onState, POLL_MS, tryLock, writeDocument } from "./directory.js";
import { CALL_ENDING, type CallDecision, decisionPath, idOfCall, readDecision, sweepHolds } from "./hold-files.js";

/** A call to hold. */
export interface HoldRequest {
  server: string;
  tool: string;
  principal: string;
  /** The exact JSON text of the request, which the approver is shown. */
  message: string;
  /** How long the approver has. */
  seconds: number;
}

/** How a hold ended. Only `approved` lets the call go on. */
export type HoldEnd = CallDecision | { how: "expired" | "cancelled" } | { how: "error"; problem: string };

/** A call that is being held. */
export interface HeldCall {
  /** What the approver calls it. */
  id: string;
  /** Resolves once, and never rejects. */
  ended: Promise<HoldEnd>;
  /** Ends the hold as `cancelled`, unless an approver has already decided. */
  cancel(): void;
}

interface Waiting {
  path: string;
  expiresAt: number;
  resolve(end: HoldEnd): void;
}

/** The calls that one proxy holds. */
export class Holds {
  readonly #state: string;
  readonly #waiting = new Set<Waiting>();
  #own: { directory: string; lock: number } | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(state: string) {
    this.#state = state;
  }

  hold({ server, tool, principal, message, seconds }: HoldRequest): HeldCall {
    const now = Date.now();
    const expiresAt = now + seconds * 1000;
    const times = { heldAt: new Date(now).toISOString(), expiresAt: new Date(expiresAt).toISOString() };
    const call = { server, tool, principal, message, ...times, nonce: randomName() };
    const id = idOfCall(call);
    const path = exclusively(this.#state, () => {
      const path = join(this.#ownDirectory(), `${id}${CALL_ENDING}`);
      // A held call does not outlive its proxy, so it need not survive a power cut.
      writeDocument(path, call, { durable: false });
      return path;
    });

    const waiting: Waiting = { path, expiresAt, resolve: () => {} };
    const ended = new Promise<HoldEnd>((resolve) => {
      waiting.resolve = resolve;
    });
    this.#waiting.add(waiting);
    this.#timer ??= setInterval(() => this.#look(), POLL_MS);
    return { id, ended, cancel: () => this.#end(waiting, "cancelled") };
  }

  close(): void {
    for (const waiting of this.#waiting) this.#end(waiting, "cancelled");
    if (this.#own === undefined) return;
    closeSync(this.#own.lock);
    this.#own = undefined;
    this.sweep();
  }

  /** Deletes the arguments that dead proxies left behind. */
  sweep(): void {
    try {
      if (exists(join(this.#state, "holds"))) exclusively(this.#state, () => sweepHolds(this.#state));
    } catch {
      // Nothing depends on this, and the next proxy or command tries again.
    }
  }

  #ownDirectory(): string {
    if (this.#own && exists(this.#own.directory)) return this.#own.directory;
    const directory = join(this.#state, "holds", randomName());
    mkdirSync(directory, { recursive: true, mode: OWNER_ONLY.directory });
    const lock = tryLock(directory);
    if (lock === undefined) throw new Error(`${directory} is in use.`);
    if (this.#own) closeSync(this.#own.lock);
    this.#own = { directory, lock };
    return directory;
  }

  #look(): void {
    for (const waiting of this.#waiting) {
      try {
        const isOver = onState(this.#state, () => exists(decisionPath(waiting.path)) || !exists(waiting.path));
        if (isOver || Date.now() >= waiting.expiresAt) this.#end(waiting, "expired");
      } catch (error) {
        this.#fail(waiting, error);
      }
    }
  }

  // An approver writes a decision under the same lock, and only while the call's file exists. So exactly one side wins.
  #end(waiting: Waiting, ifUndecided: "expired" | "cancelled"): void {
    if (!this.#waiting.has(waiting)) return;
    try {
      const decision = exclusively(this.#state, () => {
        const decided = readDecision(waiting.path);
        rmSync(waiting.path);
        rmSync(decisionPath(waiting.path), { force: true });
        return decided;
      });
      this.#settle(waiting, decision ?? { how: ifUndecided });
    } catch (error) {
      this.#fail(waiting, error);
    }
  }

  #fail(waiting: Waiting, error: unknown): void {
    this.#settle(waiting, { how: "error", problem: messageOf(error) });
    try {
      rmSync(waiting.path, { force: true });
    } catch {
      // The file goes with the rest of the directory when this proxy ends.
    }
  }

  #settle(waiting: Waiting, end: HoldEnd): void {
    this.#waiting.delete(waiting);
    waiting.resolve(end);
    if (this.#waiting.size > 0) return;
    clearInterval(this.#timer);
    this.#timer = undefined;
  }
}

function randomName(): string {
  return randomBytes(16).toString("hex");
}
