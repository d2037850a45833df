// One request's way through the proxy: check it, take its whole body, find its caller and its messages, record its
// calls, forward it, and relay the answer. No byte reaches the server before the calls are recorded.
import { createHash } from "node:crypto";
import type { ClientRequest, IncomingHttpHeaders, IncomingMessage, ServerResponse } from "node:http";
import type { PacedRecorder } from "@audit-record/recorder";
import { gated } from "../gate/findings.js";
import type { GatedAnswer } from "../gate/http-answer.js";
import { type Arrival, HttpGate } from "../gate/http-gate.js";
import type { ObserverOptions } from "../proxy/stdio-observer.js";
import { type Attribution, DEFAULT_PURPOSE, digestSessionId } from "../session/events.js";
import { type Shapes, shapesFor } from "../session/evidence.js";
import { NoticeLimiter } from "../session/notices.js";
import type { Fields, Value } from "../wire/fields.js";
import { endToEndHeaders, Forwarder, pathOf } from "./forwarder.js";
import { ANONYMOUS, type Identify } from "./identity.js";
import { type Caller, type Exchange, OpenCalls } from "./open-calls.js";
import { OpenSessions } from "./open-sessions.js";
import type { RebindingGuard } from "./rebinding.js";
import { Refusal } from "./refusal.js";
import { BodyCollector, readMessages } from "./request-body.js";
import { isEventStream, observerFor, relayBody } from "./response-body.js";
import type { Upstream } from "./upstream.js";

/** From this revision on, a client cancels a call by closing its stream. */
const CLOSING_CANCELS_SINCE = "2026-07-28";
const MAX_PIPELINED = 1000;

export interface HandlerOptions extends ObserverOptions {
  recorder: PacedRecorder;
  upstream: Upstream;
  guard: RebindingGuard;
  /** Finds the principal in a request's token. Without it the principal is `principal`, or else anonymous. */
  identify?: Identify | undefined;
}

/** What is remembered of a request while its answer passes. It holds nothing of the body. */
interface Forwarded {
  method: string;
  target: string;
  headers: IncomingHttpHeaders;
  caller: Caller;
  exchange: Exchange | undefined;
  initializes: boolean;
  cancelledIds: Value[];
  gated?: GatedAnswer | undefined;
}

/** What of a request goes to the server, once its calls are recorded. */
interface Passing extends Pick<Forwarded, "exchange" | "gated"> {
  body: Buffer;
  messages: Fields[];
}

/** Serves the requests of a reverse proxy. */
export class RequestHandler {
  readonly #options: HandlerOptions;
  readonly #attribution: Attribution;
  readonly #shapes: Shapes;
  readonly #notices: NoticeLimiter;
  readonly #forwarder: Forwarder;
  readonly #bodies = new BodyCollector();
  readonly #calls: OpenCalls;
  readonly #sessions: OpenSessions;
  readonly #gate: HttpGate | undefined;
  #pipelined = 0;
  #stopping = false;

  constructor(options: HandlerOptions) {
    const { recorder, clientPurpose, evidence, upstream } = options;
    const { principal = ANONYMOUS, purpose = DEFAULT_PURPOSE, server = upstream.name } = options;
    const sessionOptions = { recorder, clientPurpose, evidence, onNotice: (text: string) => this.#notices.add(text) };
    this.#options = options;
    this.#attribution = options.gate ? gated({ principal, purpose, server }) : { principal, purpose, server };
    this.#shapes = shapesFor(evidence);
    this.#notices = new NoticeLimiter(options.onNotice);
    this.#forwarder = new Forwarder(upstream);
    this.#calls = new OpenCalls(sessionOptions);
    this.#sessions = new OpenSessions(sessionOptions, this.#calls);
    const session = this.#calls.sessionFor({ sessionId: null });
    const ends = { session, attribution: this.#attribution, endpoint: upstream.url, onNotice: options.onNotice };
    this.#gate = options.gate && new HttpGate(options.gate, ends, this.#forwarder, this.#shapes.client);
  }

  /** Serves one request. It never rejects. */
  async handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { method = "", url: target = "" } = request;
    let held = 0;
    try {
      this.#options.guard.check(request.headers);
      if (!target.startsWith("/")) throw new Refusal(421, "the request's target must be a path");
      // A server answers TRACE with the request, which would show the client the operator's credentials.
      if (method === "TRACE") throw new Refusal(501, "TRACE is not forwarded");
      if (!response.socket && !(await this.#awaitTurn(request, response))) return;
      const headers = endToEndHeaders(request.headers);
      const body = await this.#bodies.collect(request);
      held = body.length;
      const caller = await this.#identify(headers);
      // Requests wait while a working store is far behind, so that a client cannot hide a call in an overflow.
      for (let wait = this.#options.recorder.ready(); wait; wait = this.#options.recorder.ready()) await wait;
      if (request.socket.destroyed) return;
      if (this.#stopping) throw new Refusal(503, "the proxy is stopping");

      const arrival = { request, response, headers, body, caller };
      const passing = this.#gate ? await this.#admit(this.#gate, arrival) : this.#record(arrival);
      if (!passing) return;
      const { messages, exchange, gated } = passing;
      const outgoing = this.#forwarder.send(method, target, headers, passing.body);
      this.#relay(outgoing, response, { method, target, headers, caller, exchange, gated, ...summarize(messages) });
      if (outgoing.writableLength > 0) await sent(outgoing);
    } catch (error) {
      this.#refuse(response, error instanceof Refusal ? error : new Refusal(500, `failure: ${codeOf(error)}`));
    } finally {
      this.#bodies.release(held);
    }
  }

  get awaitsAnswers(): boolean {
    return this.#calls.awaitsAnswers;
  }

  /** Refuses all further requests, and the calls that a gate holds. Those already forwarded go on. */
  async stop(): Promise<void> {
    this.#stopping = true;
    await this.#gate?.close();
  }

  /** Records the calls still open as unanswered, and then the close of each session. */
  close(): void {
    this.#calls.endAll();
    this.#sessions.closeAll();
    this.#forwarder.close();
    this.#notices.showTotals();
  }

  #record({ body, headers, caller }: Omit<Arrival, "session">): Passing {
    const messages = readMessages(body, headers, this.#shapes.client);
    return { body, messages, exchange: this.#calls.open(messages, caller) };
  }

  async #admit(gate: HttpGate, arrival: Omit<Arrival, "session">): Promise<Passing | undefined> {
    const session = this.#calls.sessionFor(arrival.caller);
    const admitted = await gate.admit({ ...arrival, session });
    if (!admitted) return undefined;
    if (arrival.request.socket.destroyed) return void session.abandonAll("cancelled");
    const { body, messages, answer } = admitted;
    return { body, messages, gated: answer, exchange: this.#calls.adopt(session, messages, arrival.caller) };
  }

  /**
   * Holds a pipelined request until the answers before it are sent, so that a connection has one request in flight.
   * Gives false if the client leaves before then.
   */
  async #awaitTurn(request: IncomingMessage, response: ServerResponse): Promise<boolean> {
    if (this.#pipelined >= MAX_PIPELINED) throw new Refusal(503, "too many requests are pipelined");
    this.#pipelined++;
    await new Promise((resolve) => {
      response.once("socket", resolve);
      request.once("close", resolve);
    });
    this.#pipelined--;
    return !request.destroyed;
  }

  async #identify(headers: IncomingHttpHeaders): Promise<Caller> {
    const identity = await this.#options.identify?.(headers.authorization === undefined ? [] : [headers.authorization]);
    const attribution = identity ? { ...this.#attribution, ...identity } : this.#attribution;
    // A verified caller stays the same when its token is renewed. Any other is known only by its credentials.
    const verified = identity !== undefined && identity.principal !== ANONYMOUS;
    const who = verified ? JSON.stringify(identity) : digestCredentials(headers.authorization);
    return callerIn(headers, attribution, who);
  }

  #relay(outgoing: ClientRequest, response: ServerResponse, request: Forwarded): void {
    let serverFailed = false;
    outgoing.on("response", (answer) => {
      answer.on("error", () => {
        serverFailed = true;
        response.destroy();
      });
      try {
        this.#relayAnswer(answer, response, request);
      } catch (error) {
        // Node.js reads some answers that it refuses to write, such as one with the status 000.
        outgoing.destroy(error as Error);
      }
    });
    outgoing.on("error", (error) => {
      serverFailed = true;
      if (response.headersSent || response.destroyed) return;
      const code = codeOf(error);
      this.#refuse(response, new Refusal(code === "ETIMEDOUT" ? 504 : 502, `no answer from the server: ${code}`));
    });
    response.on("close", () => {
      const clientLeft = !serverFailed && !response.writableEnded;
      const cancels = clientLeft && String(request.headers["mcp-protocol-version"] ?? "") >= CLOSING_CANCELS_SINCE;
      if (request.exchange) this.#calls.detach(request.exchange, cancels ? "cancelled" : "unanswered");
      // The server sees the client leave, as it would without the proxy.
      if (clientLeft) outgoing.destroy();
    });
  }

  #relayAnswer(answer: IncomingMessage, response: ServerResponse, request: Forwarded): void {
    const status = answer.statusCode as number;
    const headers = this.#forwarder.answerHeaders(answer, request.target);
    const { gated } = request;
    if (!gated?.isRewritten) response.writeHead(status, answer.statusMessage, headers);
    if (status < 300) this.#noteAccepted(request, answer);
    else if (request.exchange) this.#calls.end(request.exchange, `http ${status}`);
    const { caller, exchange, method, target } = request;
    if (caller.sessionId) this.#sessions.noteAnswer(caller.sessionId, caller, method, pathOf(target), status);
    const listener = exchange && {
      shape: this.#shapes.server,
      onMessage: (fields: Fields) => this.#calls.answer(exchange, fields),
      onEventId: (id: string) => this.#calls.noteEventId(exchange, id),
    };
    if (gated?.isRewritten) {
      gated.relay(answer, response, headers);
      if (listener) answer.on("data", observerFor(answer, listener));
      return;
    }
    // A stream may stay silent for long, and its client waits for the headers. Any first event goes out with them.
    if (isEventStream(answer)) setImmediate(() => answer.readableDidRead || response.flushHeaders());
    gated?.watch(answer);
    relayBody(answer, response, listener);
  }

  /** Acts on what a request asked for only now, so that a request which the server refuses changes nothing. */
  #noteAccepted(request: Forwarded, answer: IncomingMessage): void {
    const { caller, headers } = request;
    // Without a session, neither the server nor the proxy can tell whose request an id names.
    if (caller.sessionId) for (const id of request.cancelledIds) this.#calls.cancel(caller, id);
    const lastEventId = headers["last-event-id"];
    if (request.method === "GET" && lastEventId) request.exchange ??= this.#calls.resume(caller, String(lastEventId));
    if (request.initializes) {
      const owner = callerIn(answer.headers, caller.attribution, caller.who);
      if (owner.sessionId) this.#sessions.start(owner.sessionId, owner, pathOf(request.target));
    }
  }

  #refuse(response: ServerResponse, refusal: Refusal): void {
    this.#notices.add(`answered ${refusal.status}: ${refusal.message}`);
    if (!response.headersSent) refusal.send(response);
  }
}

function callerIn(headers: IncomingHttpHeaders, attribution: Attribution, who: string): Caller {
  const mcpSessionId = headers["mcp-session-id"];
  const sessionId = mcpSessionId ? digestSessionId(String(mcpSessionId)) : null;
  return { attribution, sessionId, who, key: `${sessionId} ${who}` };
}

function digestCredentials(authorization: string | undefined): string {
  return authorization === undefined ? "" : createHash("sha256").update(authorization).digest("base64");
}

function summarize(messages: readonly Fields[]): Pick<Forwarded, "initializes" | "cancelledIds"> {
  const withMethod = (name: string): Fields[] => messages.filter(({ method }) => method?.at(-1) === name);
  return {
    initializes: withMethod("initialize").length > 0,
    cancelledIds: withMethod("notifications/cancelled").flatMap(({ cancelledId = [] }) => cancelledId.slice(-1)),
  };
}

/** Resolves once a request's body has left this process, or never will. */
function sent(request: ClientRequest): Promise<void> {
  return new Promise((resolve) => request.once("finish", resolve).once("close", resolve));
}

/** An error's message may quote an address or a header, so only its code is shown. */
function codeOf(error: unknown): string {
  return (error as NodeJS.ErrnoException).code ?? (error as Error).name;
}
