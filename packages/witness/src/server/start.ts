import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import type { KeyPair } from "@audit-record/checkpoint";
import { generateKey, parseSigningKey, parseVerifierKey } from "@audit-record/checkpoint/internal";
import { AuditRecordError } from "@audit-record/core";
import { checkOptionNames, messageOf } from "@audit-record/core/internal";
import { MAX_BODY_BYTES, readBody, TIMEOUT_MS } from "../protocol.js";
import { addCheckpoint, Refusal, type Witness } from "./add-checkpoint.js";
import { WitnessState } from "./state.js";

/** The options of {@link startWitness}. */
export interface WitnessOptions {
  /** The private key from {@link generateWitnessKey}. */
  signingKey: string;
  /** The verifier keys of the trails to cosign. Keys with the same name are those of one trail. */
  logs: readonly string[];
  /** Where the witness remembers what it has cosigned. One key must always be used with the same directory. */
  stateDirectory: string;
  /** The address to listen on. The default is 127.0.0.1. */
  host?: string;
  /** The default, 0, picks a free port. */
  port?: number;
  /** Hears of each signed checkpoint that was refused as inconsistent, and of each failure to save the state. */
  onNotice?(message: string): void;
}

/** A witness that is listening. */
export interface RunningWitness {
  url: string;
  /** What a policy's `witness` line needs. */
  verifierKey: string;
  /** Drops all connections, and releases the state. */
  close(): Promise<void>;
}

const MAX_CONNECTIONS = 512;
const CHECKPOINT_PATH = /^\/([0-9a-f]{64})\/checkpoint$/;

/**
 * Serves the C2SP tlog-witness protocol over HTTP. The witness cosigns a checkpoint only if it extends the latest
 * that it cosigned for that trail, and only once it is on disk.
 *
 * @throws `AuditRecordError` with the code `invalid-key`, `invalid-option`, `witness-state-failed` or `cannot-start`.
 * @example
 * ```ts
 * const witness = await startWitness({ signingKey, logs: [verifierKey], stateDirectory: "./witness" });
 * console.log(`witness auditor ${witness.verifierKey} ${witness.url}`);
 * ```
 */
export async function startWitness(options: WitnessOptions): Promise<RunningWitness> {
  checkOptionNames(options, ["signingKey", "logs", "stateDirectory", "host", "port", "onNotice"]);
  const { host = "127.0.0.1", port = 0, onNotice = () => {} } = options;
  const signer = parseSigningKey(options.signingKey, "witness");
  if (!Array.isArray(options.logs) || options.logs.length === 0) {
    throw new AuditRecordError("invalid-option", "A witness needs the verifier key of at least one trail.");
  }
  const logs = options.logs.map((key) => parseVerifierKey(key.trim()));
  const state = await WitnessState.open(options.stateDirectory);

  const limits = { requestTimeout: TIMEOUT_MS, headersTimeout: TIMEOUT_MS, connectionsCheckingInterval: 1000 };
  const server = createServer(limits, (request, response) =>
    respond(request, response, { signer, logs, state, onNotice }),
  );
  server.maxConnections = MAX_CONNECTIONS;
  try {
    await once(server.listen(port, host), "listening");
  } catch (cause) {
    await state.close();
    throw new AuditRecordError("cannot-start", `Cannot listen on ${host}:${port}: ${messageOf(cause)}`, { cause });
  }
  return {
    url: `http://${host.includes(":") ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    verifierKey: signer.verifierKey,
    async close() {
      server.close();
      server.closeAllConnections();
      await state.close();
    },
  };
}

/**
 * Makes the Ed25519 key of a witness. It can cosign checkpoints, and cannot sign them.
 *
 * @param name - The witness's public name, by custom a URL without its scheme.
 * @throws `AuditRecordError` with the code `invalid-key` if the name is empty, or holds a space or a `+`.
 * @example
 * ```ts
 * const { signingKey, verifierKey } = generateWitnessKey("audit.example.org/witness");
 * ```
 */
export function generateWitnessKey(name: string): KeyPair {
  return generateKey(name, "witness");
}

async function respond(request: IncomingMessage, response: ServerResponse, witness: Witness): Promise<void> {
  const send = (status: number, body: string): void => {
    response.writeHead(status, {
      "Content-Type": status === 409 ? "text/x.tlog.size" : "text/plain; charset=utf-8",
      "Cache-Control": "no-store",
      "X-Content-Type-Options": "nosniff",
    });
    response.end(body);
  };
  try {
    send(200, await route(request, response, witness));
  } catch (error) {
    if (error instanceof Refusal) return send(error.status, `${error.message}\n`);
    // A client that went away before its request was whole is no failure of the witness.
    if (request.complete) witness.onNotice(messageOf(error));
    send(500, "The witness failed, and has not cosigned.\n");
  }
}

async function route(request: IncomingMessage, response: ServerResponse, witness: Witness): Promise<string> {
  const [path = ""] = (request.url ?? "").split("?");
  const trail = CHECKPOINT_PATH.exec(path)?.[1];
  if (trail === undefined && path !== "/add-checkpoint") throw new Refusal(404, "There is no such path.");
  const methods = trail === undefined ? ["POST"] : ["GET", "HEAD"];
  if (!methods.includes(request.method ?? "")) {
    response.setHeader("Allow", methods.join(", "));
    throw new Refusal(405, `Use ${methods[0]}.`);
  }
  if (trail !== undefined) {
    const latest = witness.state.latest(trail);
    if (latest === undefined) throw new Refusal(404, "This witness has cosigned no checkpoint of that trail.");
    return latest.note;
  }
  const body = await readBody(request.iterator({ destroyOnReturn: false }));
  if (body !== undefined) return addCheckpoint(body, witness);
  // The rest is discarded rather than cut off, so that the client gets to read the answer.
  request.resume();
  throw new Refusal(413, `The request is larger than ${MAX_BODY_BYTES / 1024} KiB.`);
}
