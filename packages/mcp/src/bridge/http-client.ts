import { randomUUID } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { isDeepStrictEqual } from "node:util";
import { isObject, type JsonObject } from "@audit-record/core/internal";
import type { Upstream } from "../http/upstream.js";
import { CLIENT_SHAPE, type Fields, pickFields } from "../wire/fields.js";
import { Endpoint, isSuccess, readMessages, type StreamPosition } from "./endpoint.js";
import { listen, resume, type StreamContext } from "./event-streams.js";
import { Exchange } from "./exchange.js";
import { Failure, refusal, toFailure } from "./failures.js";
import { type HostLine, valueAt } from "./host-lines.js";
import { MirroredHeaders } from "./mirrored-headers.js";

/** How long the server has for `initialize`, for a request of the bridge's own, and for accepting a notification. */
const PROMPT_ANSWER_MS = 60_000;
/** How long a stream may stay open after its last answer. One that ends by itself leaves a reusable connection. */
const LINGER_MS = 1000;
/** The SDKs' clients kill a server two seconds after they have signalled it. */
const DELETE_TIMEOUT_MS = 1000;
const MAX_TOOL_PAGES = 100;
const HEADER_MISMATCH = -32_020;
const INITIALIZED = "notifications/initialized";

export interface HttpClientListener {
  /** Takes a message for the host, as valid JSON. No more of its stream is read until the promise resolves. */
  onMessage(text: string): Promise<void>;
  /** Called when a POST has failed, with the host's requests that it leaves unanswered. */
  onFailure(failure: Failure, requests: Fields[]): void;
  onNotice(text: string): void;
}

/** The client's half of Streamable HTTP, for messages that a host has written. It passes them on unchanged. */
export class HttpClient {
  readonly #upstream: Upstream;
  readonly #listener: HttpClientListener;
  readonly #endpoint: Endpoint;
  readonly #mirrored = new MirroredHeaders();
  readonly #open = new Set<Exchange>();
  /** The session's id and revision, once `initialize` has given them. */
  #sessionHeaders: Record<string, string> = {};
  /** The host's `initialize`, kept to start a new session if the server ends this one. */
  #initialize: JsonObject | undefined;
  #sessionHasEnded = false;
  /** The revision of the latest request that named its own. Notifications name none, and are sent under this. */
  #statelessRevision: string | undefined;
  /** A host may write on without waiting, but nothing may overtake the handshake. */
  #turn: Promise<unknown> = Promise.resolve();
  #listening = new AbortController();
  #isClosed = false;

  constructor(upstream: Upstream, listener: HttpClientListener) {
    this.#upstream = upstream;
    this.#listener = listener;
    this.#endpoint = new Endpoint(upstream);
  }

  /** Sends a line. Resolves once each request in it has been answered, cancelled or reported as failed. */
  send(line: HostLine): Promise<unknown> {
    const exchange = new Exchange(line, false);
    const { method } = exchange;
    if (method === "initialize") this.#statelessRevision = undefined;
    else this.#statelessRevision = exchange.revision ?? this.#statelessRevision;
    if (method === "notifications/cancelled") {
      this.#cancel(valueAt(line.message, "params", "requestId"));
      // Without sessions, closing the request's stream is the whole of a cancellation.
      if (this.#statelessRevision && !this.#initialize) return Promise.resolve();
    }
    this.#open.add(exchange);
    // The server may be waiting for a response before it finishes the handshake.
    if (line.message && method === undefined) void this.#run(exchange);
    else this.#turn = this.#turn.then(() => this.#takeTurn(exchange));
    return exchange.finished;
  }

  /** Fails the requests that are still open, and ends the session. */
  async close(): Promise<void> {
    this.#isClosed = true;
    this.#listening.abort();
    for (const exchange of this.#open) {
      if (exchange.owesAnswers) this.#fail(exchange, new Failure("The bridge stopped before the server answered."));
      exchange.abort();
    }
    if (this.#sessionHeaders["mcp-session-id"] && !this.#sessionHasEnded) {
      // A server may refuse this, and one that does not get it lets the session expire.
      await this.#endpoint.request("DELETE", this.#sessionHeaders, AbortSignal.timeout(DELETE_TIMEOUT_MS)).then(
        (response) => response.resume(),
        () => {},
      );
    }
    this.#endpoint.close();
  }

  async #takeTurn(exchange: Exchange): Promise<void> {
    if (exchange.method === "initialize") {
      this.#initialize = undefined;
      await this.#startSession(exchange);
      return;
    }
    if (this.#sessionHasEnded && this.#initialize) {
      const started = await this.#startSession(ownExchange({ ...this.#initialize, id: randomUUID() }));
      if (!started) return this.#fail(exchange, new Failure("The session has ended, and a new one could not begin."));
      await this.#confirmSession(ownExchange({ jsonrpc: "2.0", method: INITIALIZED }));
    }
    if (exchange.method === INITIALIZED) await this.#confirmSession(exchange);
    else void this.#run(exchange);
  }

  async #startSession(initialize: Exchange): Promise<boolean> {
    this.#listening.abort();
    this.#sessionHeaders = {};
    void this.#run(initialize);
    const result = await initialize.finished;
    if (result === undefined) return false;
    const revision = valueAt(result, "protocolVersion");
    if (typeof revision === "string") this.#sessionHeaders["mcp-protocol-version"] = revision;
    this.#initialize = initialize.line.message;
    this.#sessionHasEnded = false;
    return true;
  }

  async #confirmSession(initialized: Exchange): Promise<void> {
    await this.#run(initialized);
    if (this.#isClosed || !this.#initialize) return;
    this.#listening.abort();
    this.#listening = new AbortController();
    void listen(this.#streamContext(this.#listening.signal));
  }

  #cancel(id: unknown): void {
    for (const exchange of this.#open) {
      if (exchange.isOwn || !exchange.settle(id)) continue;
      // In a session the notification itself cancels, and it must find the request at the server.
      if (exchange.revision) exchange.abort();
      return;
    }
  }

  /** Carries an exchange to its end. It never rejects. */
  async #run(exchange: Exchange): Promise<void> {
    if (this.#isClosed) exchange.abort();
    this.#open.add(exchange);
    const abortIn = (ms: number): NodeJS.Timeout => setTimeout(() => exchange.abort(), ms);
    const hasRequests = exchange.line.requests.length > 0;
    const isPrompt = exchange.isOwn || exchange.method === "initialize" || !hasRequests;
    const timers = isPrompt ? [abortIn(PROMPT_ANSWER_MS)] : [];
    void exchange.finished.then(() => this.#open.has(exchange) && timers.push(abortIn(LINGER_MS)));
    try {
      await this.#post(exchange);
    } catch (error) {
      if (exchange.owesAnswers || !(hasRequests || this.#isClosed)) {
        this.#fail(exchange, toFailure(this.#upstream, error));
      }
    }
    this.#open.delete(exchange);
    exchange.finish();
    for (const timer of timers) clearTimeout(timer);
  }

  async #post(exchange: Exchange, mayRepeat = true): Promise<void> {
    const headers = this.#headersFor(exchange);
    const response = await this.#endpoint.request("POST", headers, exchange.signal, exchange.line.text);
    if (isSuccess(response)) return this.#readAnswers(exchange, response);

    const serverError = await readError(response);
    const sessionId = headers["mcp-session-id"];
    if (response.statusCode === 404 && sessionId) {
      if (sessionId === this.#sessionHeaders["mcp-session-id"]) this.#sessionHasEnded = true;
      const message = `${this.#upstream.name} has ended the session (HTTP 404). Try again, and a new one begins.`;
      throw new Failure(message, { status: 404 });
    }
    if (mayRepeat && exchange.method === "tools/call" && valueAt(serverError, "code") === HEADER_MISMATCH) {
      // The call did not run. The host may never have listed this tool, or the tool may have changed since.
      await this.#listTools(exchange);
      if (!isDeepStrictEqual(headers, this.#headersFor(exchange))) return this.#post(exchange, false);
    }
    throw refusal(this.#upstream, response, serverError);
  }

  async #readAnswers(exchange: Exchange, response: IncomingMessage): Promise<void> {
    const sessionId = response.headers["mcp-session-id"];
    if (exchange.method === "initialize" && sessionId) this.#sessionHeaders["mcp-session-id"] = String(sessionId);
    if (exchange.line.requests.length === 0) return void response.resume();
    const context = this.#streamContext(exchange.signal, exchange);
    const position: StreamPosition = {};
    const canResume = (): boolean => Boolean(position.lastEventId) && !exchange.revision;
    try {
      for await (const text of readMessages(response, position)) await context.deliver(text);
    } catch (error) {
      if (error instanceof Failure || !canResume()) throw error;
    }
    if (canResume()) await resume(context, position, () => exchange.owesAnswers);
    if (exchange.owesAnswers) throw new Failure(`The response from ${this.#upstream.name} ended without an answer.`);
  }

  #headersFor({ line, revision: declared, method }: Exchange): Record<string, string> {
    const isOutsideSession = !this.#initialize && method !== "initialize" && method !== undefined;
    const revision = declared ?? (isOutsideSession ? this.#statelessRevision : undefined);
    if (revision === undefined) return { ...this.#sessionHeaders };
    return { "mcp-protocol-version": revision, ...this.#mirrored.headersFor(line.message) };
  }

  async #listTools(call: Exchange): Promise<void> {
    const meta = Object.entries(valueAt(call.line.message, "params", "_meta") ?? {});
    const _meta = Object.fromEntries(meta.filter(([key]) => key.startsWith("io.modelcontextprotocol/")));
    let cursor: unknown;
    for (let page = 0; page < MAX_TOOL_PAGES; page++) {
      const list = ownExchange({ jsonrpc: "2.0", id: randomUUID(), method: "tools/list", params: { _meta, cursor } });
      void this.#run(list);
      cursor = valueAt(await list.finished, "nextCursor");
      if (typeof cursor !== "string") return;
    }
  }

  #streamContext(signal: AbortSignal, exchange?: Exchange): StreamContext {
    const deliver = (text: string): Promise<void> => this.#deliver(text, exchange);
    return { endpoint: this.#endpoint, headers: this.#sessionHeaders, signal, deliver };
  }

  async #deliver(text: string, from: Exchange | undefined): Promise<void> {
    const parsed = parseJson(text);
    const messages = [parsed].flat().filter(isObject);
    if (messages.length === 0) return this.#listener.onNotice("the server sent text that is not JSON-RPC");
    const serverError = errorOf(parsed);
    if (from && serverError && (valueAt(parsed, "id") ?? null) === null) {
      throw new Failure(`${this.#upstream.name} answered with an error that names no request.`, { serverError });
    }
    // An answer that the host does not await is dropped: it is the bridge's own, a replay, or to a cancelled request.
    const forHost = messages.filter((message) => "method" in message || this.#settle(message, from)?.isOwn === false);
    if (forHost.length > 0) await this.#listener.onMessage(text);
  }

  /** Returns the exchange that was waiting for this response. It is nearly always the one whose stream brought it. */
  #settle(response: JsonObject, from: Exchange | undefined): Exchange | undefined {
    const { id, result } = response;
    if (result === undefined && !isObject(response.error)) return undefined;
    const exchange = from?.settle(id, result) ? from : [...this.#open].find((each) => each.settle(id, result));
    if (exchange?.method === "tools/list") this.#mirrored.learn(result);
    return exchange;
  }

  #fail(exchange: Exchange, failure: Failure): void {
    this.#open.delete(exchange);
    const unanswered = exchange.finish();
    this.#listener.onFailure(failure, exchange.isOwn ? [] : unanswered);
  }
}

function ownExchange(message: JsonObject): Exchange {
  const requests = "id" in message ? [pickFields(message, CLIENT_SHAPE)] : [];
  return new Exchange({ text: JSON.stringify(message), message, requests }, true);
}

/** The JSON-RPC error in the body of a refusal, if it has one and it comes promptly. */
async function readError(response: IncomingMessage): Promise<unknown> {
  const timer = setTimeout(() => response.destroy(), LINGER_MS);
  try {
    for await (const text of readMessages(response, {})) return errorOf(parseJson(text));
  } catch {
    // The status alone explains the refusal.
  } finally {
    clearTimeout(timer);
  }
  return undefined;
}

/** A well-formed JSON-RPC error that can be written out again, which one nested thousands deep cannot. */
function errorOf(message: unknown): unknown {
  const error = valueAt(message, "error");
  if (!Number.isInteger(valueAt(error, "code")) || typeof valueAt(error, "message") !== "string") return undefined;
  try {
    JSON.stringify(error);
    return error;
  } catch {
    return undefined;
  }
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
