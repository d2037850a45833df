import type { Cosigner, CreateConsistencyProofResult, PolicyWitness, WitnessPolicy } from "@audit-record/checkpoint";
import {
  type Checkpoint,
  checkWitnessPolicy,
  cosignersOf,
  FormatError,
  parseCheckpointUnverified,
  parseCount,
  parseNote,
  parseVerifierKey,
  quorumTime,
  signatureLines,
} from "@audit-record/checkpoint/internal";
import { AuditRecordError } from "@audit-record/core";
import { checkOptionNames, messageOf, quote } from "@audit-record/core/internal";
import { type AddRequest, formatRequest, MAX_BODY_BYTES, readBody, TIMEOUT_MS } from "./protocol.js";

/** The options of {@link collectCosignatures}. */
export interface CosignOptions {
  /** The witnesses to ask, with their URLs, and the quorum. */
  witnessPolicy: WitnessPolicy;
  /** Proves that the checkpoint extends an earlier size. It is called once for each size that a witness reports. */
  proveFrom(oldSize: number): Promise<CreateConsistencyProofResult>;
  /** How long to wait for each answer. The default is 10,000. */
  timeoutMs?: number;
}

/** What the witnesses answered. */
export interface CosignResult {
  /** Whether the quorum cosigned. */
  ok: boolean;
  /** The checkpoint with each cosignature that was given. */
  checkpoint: string;
  cosigners: Cosigner[];
  failures: WitnessFailure[];
}

/** Why a witness gave no cosignature. */
export interface WitnessFailure {
  /** What the policy calls the witness. */
  witness: string;
  message: string;
}

// The first request learns the witness's size. A third is needed only if another run moved that size meanwhile.
const MAX_REQUESTS = 3;
const OTHER_HISTORY = "It has cosigned another history of this trail, which this checkpoint does not extend.";
const REFUSALS: Readonly<Record<number, string>> = {
  403: "It does not trust the key that signed the checkpoint.",
  404: "It does not know this trail, or the URL is wrong. Its operator must list the trail's verifier key.",
  422: OTHER_HISTORY,
};

/**
 * Asks all the witnesses of a policy at once to cosign a checkpoint, by the C2SP tlog-witness protocol. It keeps no
 * state, since each witness says which size it last cosigned. A witness that fails is reported, and stops no other.
 *
 * @throws `AuditRecordError` with the code `invalid-option`.
 * @example
 * ```ts
 * const result = await collectCosignatures(checkpoint, {
 *   witnessPolicy,
 *   proveFrom: (oldSize) => createConsistencyProof(verify, { checkpoint, oldSize }),
 * });
 * if (result.ok) await writeFile("trail.checkpoint", result.checkpoint);
 * ```
 */
export async function collectCosignatures(checkpoint: string, options: CosignOptions): Promise<CosignResult> {
  checkOptionNames(options, ["witnessPolicy", "proveFrom", "timeoutMs"]);
  const { witnessPolicy, timeoutMs = TIMEOUT_MS } = options;
  checkWitnessPolicy(witnessPolicy);
  const signed = withoutCosignatures(checkpoint, witnessPolicy);
  const proofs = new Map<number, Promise<CreateConsistencyProofResult>>();
  const proveFrom: CosignOptions["proveFrom"] = (oldSize) => {
    const proof = proofs.get(oldSize) ?? options.proveFrom(oldSize);
    proofs.set(oldSize, proof);
    return proof;
  };

  const { witnesses } = witnessPolicy;
  const answers = await Promise.allSettled(witnesses.map((each) => ask(each, signed, { proveFrom, timeoutMs })));
  const cosigned = signed.note + answers.map((answer) => (answer.status === "fulfilled" ? answer.value : "")).join("");
  const failures = witnesses.flatMap(({ name }, index) => {
    const answer = answers[index];
    return answer?.status === "rejected" ? [{ witness: name, message: messageOf(answer.reason) }] : [];
  });
  const { cosigners } = cosignersOf(cosigned, witnessPolicy);
  return { ok: quorumTime(cosigners, witnessPolicy) !== undefined, checkpoint: cosigned, cosigners, failures };
}

// Cosignatures from an earlier run are dropped, so that the result shows only who answered now.
function withoutCosignatures(text: string, { witnesses }: WitnessPolicy): Checkpoint {
  try {
    const checkpoint = parseCheckpointUnverified(text);
    const note = parseNote(checkpoint.note);
    const keys = witnesses.map(({ verifierKey }) => parseVerifierKey(verifierKey, "witness"));
    const others = signatureLines(note, ({ name, id }) => !keys.some((key) => key.name === name && key.id === id));
    return { ...checkpoint, note: `${note.text}\n${others}` };
  } catch (error) {
    if (!(error instanceof FormatError)) throw error;
    throw new AuditRecordError("invalid-option", `The checkpoint cannot be read: ${error.message}.`);
  }
}

/** One witness's cosignature line. Any failure is thrown. */
async function ask(
  witness: PolicyWitness,
  { note, size }: Checkpoint,
  { proveFrom, timeoutMs }: Required<Pick<CosignOptions, "proveFrom" | "timeoutMs">>,
): Promise<string> {
  const url = endpointOf(witness);
  let oldSize = 0;
  for (let sent = 0; sent < MAX_REQUESTS; sent++) {
    const proven = oldSize === 0 || oldSize === size ? { ok: true as const, proof: [] } : await proveFrom(oldSize);
    if (!proven.ok) throw new Error(`It last cosigned a checkpoint of size ${oldSize}. ${proven.message}`);
    const { status, body } = await post(url, { oldSize, proof: proven.proof, note }, timeoutMs);
    if (status === 200) return understanding(() => cosignatureIn(body, note, witness));
    if (status !== 409)
      throw new Error(REFUSALS[status] ?? `It answered with the status ${status}: ${quote(body.trim())}`);

    const latest = understanding(() => parseCount(body.replace(/\n$/, ""), "size"));
    // Version 1.0.0 of the protocol answers another root at the same size with 409, where later ones use 422.
    if (latest === oldSize) throw new Error(OTHER_HISTORY);
    if (latest > size) {
      throw new Error(
        `It has cosigned ${latest} records, and this checkpoint covers ${size}: the trail may have been cut.`,
      );
    }
    oldSize = latest;
  }
  throw new Error("Its latest size kept changing. Another job may be signing this trail.");
}

function endpointOf({ url }: PolicyWitness): URL {
  if (url === undefined) throw new Error("The policy gives no URL for it.");
  const endpoint = URL.canParse(url) ? new URL(url) : undefined;
  if (endpoint === undefined || !/^https?:$/.test(endpoint.protocol) || endpoint.username || endpoint.password) {
    throw new Error("Its URL must begin with http:// or https://, and hold no user name or password.");
  }
  endpoint.pathname = `${endpoint.pathname.replace(/\/$/, "")}/add-checkpoint`;
  return endpoint;
}

async function post(url: URL, request: AddRequest, timeoutMs: number): Promise<{ status: number; body: string }> {
  const signal = AbortSignal.timeout(timeoutMs);
  try {
    // A redirect is not followed, so a witness cannot send the signer to a host that the policy does not name.
    const response = await fetch(url, { method: "POST", body: formatRequest(request), redirect: "manual", signal });
    const body = await readBody(response.body ?? []);
    if (body === undefined) throw new Error(`its answer is larger than ${MAX_BODY_BYTES / 1024} KiB`);
    return { status: response.status, body };
  } catch (error) {
    if (signal.aborted) throw new Error(`It did not answer within ${timeoutMs / 1000} s.`);
    const cause = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
    throw new Error(`The request to ${url.origin} failed: ${cause.message || cause.code}.`);
  }
}

// Only one line by the witness's own key is kept, so that no witness can spoil the note with others.
function cosignatureIn(answer: string, note: string, witness: PolicyWitness): string {
  if (!answer.endsWith("\n") || answer.startsWith("\n") || answer.includes("\n\n")) {
    throw new FormatError("it is not a list of signature lines");
  }
  const key = parseVerifierKey(witness.verifierKey, "witness");
  const answered = parseNote(`${parseNote(note).text}\n${answer}`);
  const line = signatureLines(answered, ({ name, id }) => name === key.name && id === key.id).replace(/\n.*/s, "\n");
  if (line === "") throw new FormatError("it has no cosignature by the key that the policy gives");
  const { cosigners } = cosignersOf(note + line, { witnesses: [witness] });
  if (cosigners.length === 0) throw new FormatError("its time is zero or in the future, so check both clocks");
  return line;
}

function understanding<Value>(read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw error instanceof FormatError ? new Error(`Its answer cannot be used: ${error.message}.`) : error;
  }
}
