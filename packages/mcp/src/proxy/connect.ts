import type { Readable, Writable } from "node:stream";
import { StdioGate } from "../gate/stdio-gate.js";
import { shapesFor } from "../session/evidence.js";
import { Relay } from "./relay.js";
import type { ProxyOptions } from "./run.js";
import type { StdioObserver } from "./stdio-observer.js";

/** A server that takes and gives lines. `endpoint` is its URL, if it has one. */
export interface LineServer {
  input: Writable;
  output: Readable;
  endpoint?: URL;
}

/** The two directions of a proxied connection, and the gate in them if there is one. */
export interface Connection {
  input: Relay;
  output: Relay;
  gate?: StdioGate;
}

/** Joins this process's standard streams to a server, so that each call is recorded before the server can read it. */
export function connect(server: LineServer, observer: StdioObserver, options: ProxyOptions): Connection {
  if (options.gate) return connectThroughGate(server, observer, options, options.gate);
  const input = new Relay(process.stdin, server.input, {
    // The whole chunk is recorded first. A server may act on a call at its closing brace, wherever that falls.
    beforeForward: (chunk) => observer.fromClient(chunk),
    // Input waits while a working store is far behind, so that a client cannot hide a call in an overflow.
    afterForward: () => options.recorder.ready(),
  });
  const output = new Relay(server.output, process.stdout, {
    // An answer is forwarded first, so that the client works on it while its result is recorded.
    afterForward: (chunk) => void observer.fromServer(chunk),
  });
  void input.ended.then(() => server.input.end());
  return { input, output };
}

function connectThroughGate(
  server: LineServer,
  observer: StdioObserver,
  { recorder, evidence, onNotice }: ProxyOptions,
  options: NonNullable<ProxyOptions["gate"]>,
): Connection {
  const gate = new StdioGate(options, {
    session: observer.session,
    attribution: observer.attribution,
    endpoint: server.endpoint,
    shape: shapesFor(evidence).client,
    toServer: (bytes) => input.send(bytes),
    toClient: (bytes) => output.send(bytes),
    onServerLine: (bytes) => observer.fromServer(bytes),
    onNotice,
  });
  const input = new Relay(process.stdin, server.input, {
    withholds: true,
    // Refusals would pile up for a client that writes and never reads.
    afterForward: (chunk) =>
      gate.fromClient(chunk) ?? recorder.ready() ?? (process.stdout.writableNeedDrain ? output.delivered() : undefined),
  });
  const output: Relay = new Relay(server.output, process.stdout, {
    withholds: true,
    afterForward: (chunk) => void gate.fromServer(chunk),
  });
  void input.ended.then(() => gate.endOfInput()).then(() => server.input.end());
  void output.ended.then(() => gate.endOfOutput());
  return { input, output, gate };
}
