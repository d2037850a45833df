import { createHash } from "node:crypto";
import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from "node:http";
import type { JsonObject } from "@audit-record/core/internal";
import { readRequest } from "@audit-record/gate/internal";
import { readMessages as readAnswers } from "../bridge/endpoint.js";
import { type Forwarder, pathOf } from "../http/forwarder.js";
import type { Caller } from "../http/open-calls.js";
import { Refusal } from "../http/refusal.js";
import { decodeBody, readMessages } from "../http/request-body.js";
import type { Session } from "../session/session.js";
import type { Fields, Shape } from "../wire/fields.js";
import { MessageScanner } from "../wire/scanner.js";
import { asBatch, FieldReader } from "./batches.js";
import { Conversation } from "./conversation.js";
import type { GateOptions } from "./findings.js";
import { type Fate, Gate, type GateSurroundings } from "./gate.js";
import { GatedAnswer } from "./http-answer.js";
import { needsScreening, screen } from "./screen.js";
import { ListingFailure } from "./tool-list.js";

const JSON_HEADERS = { "content-type": "application/json" };
/** The headers that describe a client's message, and so do not fit a request that the gate makes in its name. */
const OF_THE_MESSAGE = /^(?:content-.*|last-event-id|mcp-(?:method|name|param-.*)|if-.*|range)$/;

/** A request whose body has arrived. `headers` are those that the server will get, and may be changed in place. */
export interface Arrival {
  request: IncomingMessage;
  response: ServerResponse;
  headers: IncomingHttpHeaders;
  body: Buffer;
  caller: Caller;
  /** The session that records this request's calls. */
  session: Session;
}

/** What of a request may go to the server. Its calls have been recorded. */
export interface Admitted {
  body: Buffer;
  messages: Fields[];
  answer: GatedAnswer;
}

/** The server turned away the gate's listing. The client is told so, since it may need to sign in or start again. */
class ListingRefused extends ListingFailure {
  readonly status: number;
  readonly challenge: string | undefined;

  constructor({ statusCode = 0, headers }: IncomingMessage) {
    super(`it answered HTTP ${statusCode}`);
    this.status = statusCode;
    this.challenge = headers["www-authenticate"];
  }
}

/** Puts a {@link Gate} into a reverse proxy. */
export class HttpGate {
  readonly #gate: Gate;
  readonly #forwarder: Forwarder;
  readonly #shape: Shape;
  readonly #fields: FieldReader;
  /** For each open event stream, a function that tells its client to list the tools again. */
  readonly #announcers = new Set<() => void>();

  constructor(
    options: GateOptions,
    ends: Omit<GateSurroundings, "onToolsChanged">,
    forwarder: Forwarder,
    shape: Shape,
  ) {
    const onToolsChanged = (): void => {
      for (const announce of this.#announcers) announce();
    };
    this.#gate = new Gate(options, { ...ends, onToolsChanged });
    this.#forwarder = forwarder;
    this.#shape = shape;
    this.#fields = new FieldReader(shape);
  }

  /**
   * Judges and records a request. Gives undefined if nothing of it may pass, and the client has had its answer.
   *
   * @throws {@link Refusal} only in `watch` mode, for a body that a proxy without a gate refuses too.
   */
  async admit(arrival: Arrival): Promise<Admitted | undefined> {
    const { request, response, headers, body } = arrival;
    const gate = this.#gate;
    const conversation = this.#converse(arrival);
    const passWhole = (messages: Fields[]): Admitted => this.#admitted(arrival, conversation, body, messages, []);
    let messages: Fields[];
    try {
      messages = readMessages(body, headers, this.#shape);
    } catch (error) {
      if (!(error instanceof Refusal) || !gate.enforces) throw error;
      return this.#refuse(arrival, error);
    }
    const bytes = decodeBody(body, headers);
    // Other paths serve OAuth, whose bodies are forms, or JSON without a method.
    const isElsewhere = !this.#forwarder.isEndpoint(request.url ?? "") && messages.every(({ method }) => !method);
    if (bytes.length === 0 || isElsewhere) {
      if (request.method === "GET") await gate.admission?.prepare(conversation.link);
      return passWhole(messages);
    }

    const maxBytes = gate.policy.maxMessageBytes;
    const reading = readRequest(bytes, { maxBytes, framing: "body", headers: forwardedHeaders(request, headers) });
    if (!reading.ok) {
      const answers = gate.objectToAmbiguous(messages, reading.detail, conversation.link);
      if (!gate.enforces) return passWhole(messages);
      return send(response, bytes.length > maxBytes ? 413 : 400, answers, answers.length > 1);
    }
    await gate.prepare(reading.messages, conversation);
    const fates = reading.messages.map((message) =>
      gate.decide(message, this.#fields.read(message.bytes), conversation),
    );
    const ended = fates.some((fate) => fate instanceof Promise)
      ? await this.#awaitHolds(fates, arrival, conversation)
      : (fates as Fate[]);
    const allowed = reading.messages.filter((_, index) => ended[index]?.forward);
    if (allowed.length === ended.length) return passWhole(messages);

    const refusals = ended.flatMap((fate, index) => (fate.forward ? [] : [{ ...fate, to: reading.messages[index] }]));
    const owed = refusals.filter(({ to }) => to?.kind === "request").map(({ answer }) => answer);
    if (allowed.length > 0) {
      const rest = asBatch(allowed.map((message) => message.bytes));
      return this.#admitted(arrival, conversation, rest, messages, owed);
    }
    const failure = conversation.link.tools?.failure;
    const unlisted = failure instanceof ListingRefused && refusals.some(({ reason }) => reason === "tools_not_listed");
    if (unlisted && failure.challenge) response.setHeader("www-authenticate", failure.challenge);
    if (unlisted && failure.status >= 400) return send(response, failure.status, owed, reading.batch);
    // A notification has no answer, so only the status can tell its client of the refusal.
    if (owed.length === 0) return send(response, 403, [refusals[0]?.answer ?? ""], false);
    return send(response, 200, owed, reading.batch);
  }

  /** Records and answers a request whose body the proxy could not read at all. */
  #refuse(arrival: Arrival, { status, message }: Refusal): undefined {
    const suspects: Fields[] = [];
    const scanner = new MessageScanner(this.#shape, { onMessage: (fields) => suspects.push(fields) });
    scanner.write(arrival.body);
    const detail = `${message.charAt(0).toUpperCase()}${message.slice(1)}.`;
    const answers = this.#gate.objectToAmbiguous(suspects, detail, this.#converse(arrival).link);
    return send(arrival.response, status, answers, answers.length > 1);
  }

  /** Gives up the held calls, and resolves once that is recorded. */
  close(): Promise<void> {
    return this.#gate.close();
  }

  #converse({ request, headers, caller, session }: Arrival): Conversation {
    const target = request.url ?? "";
    // The forwarder adds to a request's headers, and the gate's own request must begin from the client's.
    const given = { ...headers };
    const place = this.#forwarder.isEndpoint(target) ? target.slice(pathOf(target).length) : target;
    // A server may show each token, and each session, tools of its own.
    const conversation: Conversation = new Conversation({
      session,
      attribution: caller.attribution,
      tools: this.#gate.toolsFor(
        createHash("sha256")
          .update(JSON.stringify([caller.key, headers.authorization, place]))
          .digest("base64"),
      ),
      caller: caller.key,
      ask: (own, signal) => this.#ask(own, target, given, conversation, signal),
    });
    return conversation;
  }

  #admitted(
    { request, headers }: Arrival,
    conversation: Conversation,
    body: Buffer,
    messages: Fields[],
    refusals: string[],
  ): Admitted {
    // The answer to `initialize` may be a stream too, but only the stream of a GET stays open for notifications.
    conversation.listens = request.method === "GET";
    if (needsScreening(this.#gate) || refusals.length > 0) headers["accept-encoding"] = "identity";
    return { body, messages, answer: new GatedAnswer(this.#gate, conversation, refusals, this.#announcers) };
  }

  /** A client that closes its connection has given up the calls that are held for it. */
  async #awaitHolds(
    fates: (Fate | Promise<Fate>)[],
    { request, response }: Arrival,
    { link }: Conversation,
  ): Promise<Fate[]> {
    const withdraw = (): void => void this.#gate.withdraw(link);
    if (request.socket.destroyed) withdraw();
    response.once("close", withdraw);
    const ended = await Promise.all(fates);
    response.off("close", withdraw);
    return ended;
  }

  /** Sends the gate's own request with the client's credentials and session, so that it is shown what the client is. */
  async #ask(
    own: JsonObject,
    target: string,
    given: IncomingHttpHeaders,
    conversation: Conversation,
    signal: AbortSignal,
    mayFollow = true,
  ): Promise<JsonObject> {
    const headers = {
      ...Object.fromEntries(Object.entries(given).filter(([name]) => !OF_THE_MESSAGE.test(name))),
      ...JSON_HEADERS,
      ...(given["mcp-method"] !== undefined && { "mcp-method": own.method as string }),
      accept: "application/json, text/event-stream",
      "accept-encoding": "identity",
    };
    signal.throwIfAborted();
    const outgoing = this.#forwarder.send("POST", target, headers, Buffer.from(JSON.stringify(own)));
    const giveUp = (): void => void outgoing.destroy(signal.reason);
    signal.addEventListener("abort", giveUp);
    try {
      const answer = await new Promise<IncomingMessage>((resolve, reject) => {
        outgoing.on("response", resolve).on("error", reject);
      });
      if ((answer.statusCode as number) >= 300) {
        answer.destroy();
        // Some servers send every request for /mcp on to /mcp/.
        const moved = answer.headers.location && this.#forwarder.throughProxy(answer.headers.location, target);
        if (!mayFollow || !moved || !this.#forwarder.isEndpoint(moved)) throw new ListingRefused(answer);
        return await this.#ask(own, moved, given, conversation, signal, false);
      }
      let found: JsonObject | undefined;
      for await (const text of readAnswers(answer, {})) {
        screen(text, this.#gate, conversation, (response) => {
          if (response.id === own.id) found = response;
        });
        if (found) break;
      }
      return found ?? {};
    } finally {
      signal.removeEventListener("abort", giveUp);
    }
  }
}

/** Each value of each header that the server will get. A header that `Connection` names is not among them. */
function forwardedHeaders(request: IncomingMessage, headers: IncomingHttpHeaders): IncomingMessage["headersDistinct"] {
  return Object.fromEntries(Object.entries(request.headersDistinct).filter(([name]) => name in headers));
}

function send(response: ServerResponse, status: number, answers: readonly string[], batch: boolean): undefined {
  response.writeHead(status, JSON_HEADERS).end(batch ? `[${answers.join(",")}]` : answers[0]);
  return undefined;
}
