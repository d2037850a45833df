import { isObject, type JsonObject } from "@audit-record/core/internal";
import type { PinVerdict } from "@audit-record/gate/internal/state";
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
  readonly #pins: PinChecker;
  #verdicts = new Map<string, PinVerdict>();
  /** When the whole list was last compared, and with which revision of the pins. */
  #listed = { generation: -1, revision: -1, at: Number.NEGATIVE_INFINITY };
  /** The pages that the client has fetched so far, and the cursor of the next. */
  #partial: { tools: unknown[]; cursor: unknown; generation: number } | undefined;
  #listing: Promise<void> | undefined;
  #lookedAgainAt = Number.NEGATIVE_INFINITY;
  /** When a call to a tool that was missing from the list last caused a listing. */
  #soughtAt = Number.NEGATIVE_INFINITY;
  /** Why no call can be judged at present: a listing has failed, or the pins are unreadable. */
  failure: Error | undefined;

  constructor(pins: PinChecker) {
    this.#pins = pins;
  }

  /** Lists the tools, unless what is known is enough to judge this one. It never rejects: see `failure`. */
  prepare(tool: string, conversation: Conversation): Promise<void> | undefined {
    const { generation, revision, at } = this.#listed;
    try {
      // After an approval the server is asked again. Comparing what it said earlier could report a change that is over.
      const isCurrent = this.#pins.revision() === revision && generation === this.generation;
      if (!isCurrent || performance.now() - at >= MAX_AGE_MS) return this.#list(conversation);
      return this.#verdicts.has(tool) ? undefined : this.#seek(conversation);
    } catch (error) {
      this.#fail(error);
      return undefined;
    }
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

  /** The verdict on a prepared tool, or undefined if the server does not list it. Throws `failure` if there is one. */
  verdictOn(tool: string): PinVerdict | undefined {
    if (this.failure) throw this.failure;
    return this.#verdicts.get(tool);
  }

  /** Takes a page that is on its way to the client, and gives the verdicts. Throws if the state is unreadable. */
  takePage(result: JsonObject, question: Question | undefined, from: Conversation): ReadonlyMap<string, PinVerdict> {
    const page = result.tools as unknown[];
    const asked = question?.kind === "list" ? question : undefined;
    const start =
      asked && (asked.cursor ?? null) === null ? { tools: [] as unknown[], generation: asked.generation } : undefined;
    const earlier = start ?? (asked && asked.cursor === this.#partial?.cursor ? this.#partial : undefined);
    const soFar = earlier && { ...earlier, tools: earlier.tools.concat(page), cursor: result.nextCursor };
    const isLast = typeof result.nextCursor !== "string";
    this.#partial = isLast || (soFar && soFar.tools.length > MAX_TOOLS) ? undefined : soFar;
    try {
      if (soFar && isLast) return this.#takeWhole(soFar.tools, soFar.generation, from);
      const verdicts = this.#pins.compareTools(page, false, from.link);
      for (const [name, verdict] of verdicts) if (this.#verdicts.has(name)) this.#verdicts.set(name, verdict);
      return verdicts;
    } catch (error) {
      this.#fail(error);
      throw error;
    }
  }

  /** Looks for a tool that the server may have added in silence. The pause runs from the end of the last such listing. */
  #seek(conversation: Conversation): Promise<void> | undefined {
    if (performance.now() - this.#soughtAt < MIN_INTERVAL_MS) return this.#listing;
    return this.#list(conversation).then(() => {
      this.#soughtAt = performance.now();
    });
  }

  #list(conversation: Conversation): Promise<void> {
    this.#listing ??= this.#fetchCurrent(conversation)
      .catch((error) => this.#fail(error))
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

  #takeWhole(tools: unknown[], generation: number, { link }: Conversation): ReadonlyMap<string, PinVerdict> {
    const revision = this.#pins.revision();
    this.#verdicts = this.#pins.compareTools(tools, true, link);
    this.#listed = { generation, revision, at: performance.now() };
    this.failure = undefined;
    return this.#verdicts;
  }

  #fail(error: unknown): void {
    this.failure = error as Error;
    this.expire();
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
