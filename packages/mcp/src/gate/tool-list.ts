import { isObject, type JsonObject } from "@audit-record/core/internal";
import type { PinVerdict } from "@audit-record/gate/state";
import type { Conversation, Question } from "./conversation.js";
import type { PinChecker } from "./pin-checker.js";

/** How long a list is trusted. A server may change a tool without saying so, or have no stream to say it on. */
const MAX_AGE_MS = 60_000;
/** The least time between two listings that a peer can cause at will. */
const MIN_INTERVAL_MS = 1000;
const LISTING_TIMEOUT_MS = 30_000;
const MAX_PAGES = 1000;
const MAX_TOOLS = 10_000;
/** How often to list again if the server announces a change while it is being listed. */
const MAX_ATTEMPTS = 3;

/** Why the gate could not list a server's tools. */
export class ListingFailure extends Error {}

/** A server's tools as one caller is shown them, and how each compares with its pin. */
export class ToolList {
  /** Counts the server's announcements, so that a list which was asked for before one is not taken as current. */
  generation = 0;
  readonly #pins: PinChecker | undefined;
  #tools: unknown[] = [];
  #verdicts: ReadonlyMap<string, PinVerdict> = new Map();
  #revision: number | undefined;
  #listed = { generation: -1, at: Number.NEGATIVE_INFINITY };
  /** The pages that the client has fetched so far, and the cursor of the next. */
  #partial: { tools: unknown[]; cursor: unknown; generation: number } | undefined;
  #listing: Promise<void> | undefined;
  #lookedAgainAt = Number.NEGATIVE_INFINITY;
  /** Why the latest listing failed, if it did. */
  failure: Error | undefined;

  constructor(pins: PinChecker | undefined) {
    this.#pins = pins;
  }

  /** Lists the tools, unless what is known is enough to judge this one. It never rejects: see `failure`. */
  prepare(tool: string, conversation: Conversation): Promise<void> | undefined {
    const age = performance.now() - this.#listed.at;
    const maxAge = this.#verdicts.has(tool) ? MAX_AGE_MS : MIN_INTERVAL_MS;
    return this.#listed.generation === this.generation && age < maxAge ? undefined : this.#list(conversation);
  }

  /** Makes the next call wait for a new listing. */
  expire(): void {
    this.generation++;
  }

  /** Takes the server's word that its tools have changed, and looks at once so that the change is on record. */
  announced(conversation: Conversation): void {
    this.expire();
    const now = performance.now();
    if (this.#listed.generation < 0 || now - this.#lookedAgainAt < MIN_INTERVAL_MS) return;
    this.#lookedAgainAt = now;
    void this.#list(conversation);
  }

  /** Gives undefined for a tool that the server does not list. Throws if the gate's state is unreadable. */
  verdictOn(tool: string): PinVerdict | undefined {
    this.recheck();
    return this.#verdicts.get(tool);
  }

  /** Compares the tools with the pins again if those have changed, and has clients told if that frees or stops one. */
  recheck(): void {
    if (!this.#pins || this.#pins.revision() === this.#revision) return;
    const before = this.#verdicts;
    this.#compare(this.#tools, false);
    const isPinned = (verdict: PinVerdict | undefined): boolean => verdict?.status === "pinned";
    if ([...before].some(([name, old]) => isPinned(old) !== isPinned(this.#verdicts.get(name)))) this.#pins.announce();
  }

  /** Takes a page that is on its way to the client, and gives the verdicts. Throws if the state is unreadable. */
  takePage(result: JsonObject, question: Question | undefined, from: Conversation): ReadonlyMap<string, PinVerdict> {
    const page = result.tools as unknown[];
    const asked = question?.kind === "list" ? question : undefined;
    const start = asked && (asked.cursor ?? null) === null ? { tools: [], generation: asked.generation } : undefined;
    const earlier = start ?? (asked && asked.cursor === this.#partial?.cursor ? this.#partial : undefined);
    const soFar = earlier && { ...earlier, tools: earlier.tools.concat(page), cursor: result.nextCursor };
    const isLast = typeof result.nextCursor !== "string";
    this.#partial = isLast || (soFar && soFar.tools.length > MAX_TOOLS) ? undefined : soFar;
    if (soFar && isLast) this.#takeWhole(soFar.tools, soFar.generation, from);
    else {
      const names = new Set(page.map(nameOf));
      const others = this.#tools.filter((tool) => !names.has(nameOf(tool)));
      this.#compare(others.slice(-MAX_TOOLS).concat(page), false, from);
    }
    return this.#verdicts;
  }

  #list(conversation: Conversation): Promise<void> {
    this.#listing ??= this.#fetchCurrent(conversation)
      .catch((error: Error) => {
        this.failure = error;
        this.expire();
      })
      .finally(() => {
        this.#listing = undefined;
      });
    return this.#listing;
  }

  async #fetchCurrent(conversation: Conversation): Promise<void> {
    const signal = AbortSignal.timeout(LISTING_TIMEOUT_MS);
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      const { generation } = this;
      this.#takeWhole(await fetchPages(conversation, signal), generation, conversation);
      if (generation === this.generation) return;
    }
  }

  #takeWhole(tools: unknown[], generation: number, from: Conversation): void {
    this.#compare(tools, true, from);
    this.#listed = { generation, at: performance.now() };
    this.failure = undefined;
  }

  #compare(tools: unknown[], complete: boolean, from?: Conversation): void {
    if (!this.#pins) return;
    // If the comparison fails, the next call must repeat it with these tools, and not trust the verdicts on older ones.
    this.#tools = tools;
    this.#revision = undefined;
    const revision = this.#pins.revision();
    this.#verdicts = tools.length > 0 ? this.#pins.compareTools(tools, complete, from?.link) : new Map();
    this.#revision = revision;
  }
}

export function nameOf(tool: unknown): string | undefined {
  return isObject(tool) && typeof tool.name === "string" ? tool.name : undefined;
}

async function fetchPages(conversation: Conversation, signal: AbortSignal): Promise<unknown[]> {
  let tools: unknown[] = [];
  let cursor: unknown;
  for (let page = 0; page < MAX_PAGES && tools.length <= MAX_TOOLS; page++) {
    const { result } = await conversation.listTools(cursor, signal).catch((error) => {
      if (error instanceof ListingFailure) throw error;
      throw new ListingFailure(signal.aborted ? "it did not answer in time" : "it could not be reached");
    });
    if (!isObject(result) || !Array.isArray(result.tools)) throw new ListingFailure("it did not answer with a list");
    tools = tools.concat(result.tools);
    cursor = result.nextCursor;
    if (typeof cursor !== "string") return tools;
  }
  throw new ListingFailure("its list has more than 1,000 pages or 10,000 tools");
}
