import { randomUUID } from "node:crypto";
import { isObject, type JsonObject } from "@audit-record/core/internal";
import type { ClientMessage } from "@audit-record/gate/internal";
import { valueAt } from "../bridge/host-lines.js";
import type { Attribution } from "../session/events.js";
import type { Session } from "../session/session.js";
import type { ToolList } from "./tool-list.js";

export const LIST_CHANGED = "notifications/tools/list_changed";
/** How the ids of the gate's own requests begin. No client is shown one, and none may use one. */
const OWN_ID_PREFIX = `gate-${randomUUID()}-`;
/** What each request says about its client from revision 2026-07-28 on, in place of `initialize`. */
const ENVELOPE_KEYS = ["protocolVersion", "clientInfo", "clientCapabilities"].map(
  (name) => `io.modelcontextprotocol/${name}`,
);
const MAX_REMEMBERED = 100;

/** What a transport gives the gate, for one stdio connection or one HTTP request. */
export interface Link {
  readonly session: Session;
  readonly attribution: Attribution;
  /** The tools as this caller is shown them, if the policy pins tools. */
  readonly tools: ToolList | undefined;
  /** Two links have the same caller if one may cancel the other's calls. */
  readonly caller: string;
  /** Sends the server a request of the gate's own, and gives its response. */
  ask(request: JsonObject, signal: AbortSignal): Promise<JsonObject>;
}

/** A client's request whose answer will hold pinned text. */
export type Question = { kind: "greeting" } | { kind: "list"; cursor: unknown; generation: number };

/** What the gate remembers of a client's messages on one link, in order to read the answers and to speak in its place. */
export class Conversation {
  readonly link: Link;
  readonly #questions = new Map<string, Question>();
  /** The ids of the client's open subscriptions to changes of the tool list. */
  readonly #subscriptions = new Set<unknown>();
  #meta: unknown;
  /** Whether the client takes notifications without a subscription, as it does before revision 2026-07-28. */
  listens = false;

  constructor(link: Link) {
    this.link = link;
  }

  /** Takes a message before it is judged. */
  hear({ method, id, value }: ClientMessage): void {
    if (method === undefined) return;
    const params = value.params as JsonObject | undefined;
    if (id !== undefined || method === "tools/call") this.#meta = params?._meta;
    if (method === "initialize") this.listens = true;
    if (method === "initialize" || method === "server/discover") this.#remember(id, { kind: "greeting" });
    else if (method === "tools/list") {
      this.#remember(id, { kind: "list", cursor: params?.cursor, generation: this.link.tools?.generation ?? 0 });
    } else if (method === "notifications/cancelled") this.#subscriptions.delete(params?.requestId);
    else if (method === "subscriptions/listen" && valueAt(params, "notifications", "toolsListChanged") === true) {
      if (this.#subscriptions.size < MAX_REMEMBERED) this.#subscriptions.add(id);
    }
  }

  /** Whether an answer that holds pinned text is expected. */
  get awaitsPinnedText(): boolean {
    return this.#questions.size > 0;
  }

  /** Takes the id of a response, and gives the question that it answers. Some clients confuse 4 and "4". */
  answered(id: unknown): Question | undefined {
    if (typeof id !== "string" && typeof id !== "number") return undefined;
    this.#subscriptions.delete(id);
    const question = this.#questions.get(String(id));
    this.#questions.delete(String(id));
    return question;
  }

  /** Asks the server for a page of its tools, in the revision that the client speaks. */
  listTools(cursor: unknown, signal: AbortSignal): Promise<JsonObject> {
    const envelope = Object.entries(isObject(this.#meta) ? this.#meta : {}).filter(([key]) =>
      ENVELOPE_KEYS.includes(key),
    );
    const params = { cursor, _meta: envelope.length > 0 ? Object.fromEntries(envelope) : undefined };
    return this.link.ask({ jsonrpc: "2.0", id: OWN_ID_PREFIX + randomUUID(), method: "tools/list", params }, signal);
  }

  /** The notifications that tell this client to list the tools again. */
  listChangedNotices(): string[] {
    const params = [...this.#subscriptions].map((id) => ({ _meta: { "io.modelcontextprotocol/subscriptionId": id } }));
    return [...params, ...(this.listens ? [undefined] : [])].map((each) =>
      JSON.stringify({ jsonrpc: "2.0", method: LIST_CHANGED, params: each }),
    );
  }

  #remember(id: unknown, question: Question): void {
    // An answer to a forgotten question is still screened, by what it holds.
    if (this.#questions.size >= MAX_REMEMBERED) this.#questions.clear();
    this.#questions.set(String(id), question);
  }
}

export function isOwnId(id: unknown): id is string {
  return typeof id === "string" && id.startsWith(OWN_ID_PREFIX);
}
