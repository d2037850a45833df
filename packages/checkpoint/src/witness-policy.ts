// Witness policies (c2sp.org/tlog-policy). A line may name only what earlier lines have defined:
//
//   log KEY [URL]
//   witness NAME KEY [URL]
//   group NAME all|any|NUMBER MEMBER...
//   quorum NAME|none
import { AuditRecordError } from "@audit-record/core";
import { quote } from "@audit-record/core/internal";
import { encodeBase64 } from "./bytes.js";
import { type KeyRole, parseVerifierKey } from "./keys.js";
import { bytesOf, decodeText, FormatError } from "./text.js";

/** Which trails' keys are trusted, and which witnesses must cosign. Only {@link parseWitnessPolicy} makes one. */
export interface WitnessPolicy {
  /** The verifier keys of the `log` lines. */
  readonly logs: readonly string[];
  readonly witnesses: readonly PolicyWitness[];
  /** Who must cosign, or null for `quorum none`. */
  readonly quorum: Quorum | null;
}

/** A `witness` line of a policy. */
export interface PolicyWitness {
  /** What the policy's groups and quorum call it. */
  readonly name: string;
  readonly verifierKey: string;
  /** Where it takes checkpoints. Verifying needs none. */
  readonly url?: string;
}

/** A witness's name, or a group of which at least `threshold` members must have cosigned. */
export type Quorum = string | { readonly threshold: number; readonly members: readonly Quorum[] };

/** The largest policy. */
export const MAX_POLICY_BYTES = 2 ** 20;
// A note holds at most 100 signatures, and must have room for that of every witness.
const MAX_WITNESSES = 64;
const MAX_GROUPS = 64;

// A policy that was put together by hand could count one key twice, so only those that were parsed are accepted.
const parsedPolicies = new WeakSet<WitnessPolicy>();

/**
 * Reads a policy in the C2SP tlog-policy format, with Ed25519 keys.
 *
 * @throws `AuditRecordError` with the code `invalid-policy`, naming the line and the cause.
 * @example
 * ```ts
 * const witnessPolicy = parseWitnessPolicy(await readFile("billing.policy"));
 * const result = verifyProof(proof, { witnessPolicy });
 * ```
 */
export function parseWitnessPolicy(text: string | Uint8Array): WitnessPolicy {
  const reader = new PolicyReader();
  const lines = explaining("The witness policy", () => decodeText(bytesOf(text, MAX_POLICY_BYTES)).split("\n"));
  for (const [index, line] of lines.entries()) {
    explaining(`Line ${index + 1} of the witness policy`, () => reader.read(line));
  }
  const policy = explaining("The witness policy", () => reader.finish());
  parsedPolicies.add(policy);
  return policy;
}

/** Refuses anything but a result of {@link parseWitnessPolicy}. */
export function checkWitnessPolicy(policy: WitnessPolicy): void {
  if (parsedPolicies.has(policy)) return;
  throw new AuditRecordError("invalid-option", "`witnessPolicy` must be what parseWitnessPolicy returned.");
}

class PolicyReader {
  readonly #logs: string[] = [];
  readonly #witnesses: PolicyWitness[] = [];
  readonly #publicKeys = { trail: new Set<string>(), witness: new Set<string>() };
  readonly #defined = new Map<string, Quorum>();
  readonly #members = new Set<string>();
  #quorum: Quorum | null | undefined;

  read(line: string): void {
    if (/[^\t -~\u0080-\u{10ffff}]/u.test(line)) throw new FormatError("it holds a control character");
    const [keyword, ...items] = line.match(/[^ \t]+/g) ?? [];
    if (keyword === undefined || keyword.startsWith("#")) return;
    if (line.includes("PRIVATE+KEY+")) throw new FormatError("it holds a private key");
    if (keyword === "log") this.#readLog(items);
    else if (keyword === "witness") this.#readWitness(items);
    else if (keyword === "group") this.#readGroup(items);
    else if (keyword === "quorum") this.#readQuorum(items);
    else throw new FormatError("it does not begin with log, witness, group, quorum or #");
  }

  finish(): WitnessPolicy {
    if (this.#quorum === undefined) throw new FormatError("it has no quorum line");
    return { logs: this.#logs, witnesses: this.#witnesses, quorum: this.#quorum };
  }

  #readLog([key, _url, extra]: string[]): void {
    if (key === undefined || extra !== undefined) throw new FormatError("it is not `log KEY [URL]`");
    this.#logs.push(this.#newKey(key, "trail"));
  }

  #readWitness([name = "", key, url, extra]: string[]): void {
    if (key === undefined || extra !== undefined) throw new FormatError("it is not `witness NAME KEY [URL]`");
    if (this.#witnesses.length === MAX_WITNESSES) throw new FormatError(`the limit is ${MAX_WITNESSES} witnesses`);
    this.#witnesses.push({ name, verifierKey: this.#newKey(key, "witness"), ...(url !== undefined && { url }) });
    this.#define(name, name);
  }

  #readGroup([name = "", needed = "", ...names]: string[]): void {
    if (names.length === 0) throw new FormatError("it is not `group NAME all|any|NUMBER MEMBER...`");
    if (this.#defined.size - this.#witnesses.length === MAX_GROUPS) {
      throw new FormatError(`the limit is ${MAX_GROUPS} groups`);
    }
    const threshold =
      needed === "all" ? names.length : needed === "any" ? 1 : /^\d+$/.test(needed) ? Number(needed) : 0;
    if (threshold < 1 || threshold > names.length) {
      throw new FormatError(`its threshold ${quote(needed)} is not all, any or a number from 1 to ${names.length}`);
    }
    const members = names.map((member) => {
      if (this.#members.has(member)) throw new FormatError(`${quote(member)} is already a member of a group`);
      this.#members.add(member);
      return this.#lookUp(member);
    });
    this.#define(name, { threshold, members });
  }

  #readQuorum([name, extra]: string[]): void {
    if (name === undefined || extra !== undefined) throw new FormatError("it is not `quorum NAME`");
    if (this.#quorum !== undefined) throw new FormatError("it is a second quorum line");
    this.#quorum = name === "none" ? null : this.#lookUp(name);
  }

  // A cosignature does not cover its key's name, so one key under two names would count twice.
  #newKey(text: string, role: KeyRole): string {
    const { publicKey, verifierKey } = parseVerifierKey(text, role);
    const encoded = encodeBase64(publicKey);
    if (this.#publicKeys[role].has(encoded)) throw new FormatError("an earlier line has the same public key");
    this.#publicKeys[role].add(encoded);
    return verifierKey;
  }

  #define(name: string, meaning: Quorum): void {
    if (name === "none" || this.#defined.has(name)) throw new FormatError(`the name ${quote(name)} is taken`);
    this.#defined.set(name, meaning);
  }

  #lookUp(name: string): Quorum {
    const meaning = this.#defined.get(name);
    if (meaning === undefined) throw new FormatError(`no earlier line defines a witness or group ${quote(name)}`);
    return meaning;
  }
}

function explaining<Value>(subject: string, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof FormatError || error instanceof AuditRecordError)) throw error;
    const cause = error instanceof FormatError ? `: ${error.message}.` : `. ${error.message}`;
    throw new AuditRecordError("invalid-policy", `${subject} cannot be used${cause}`);
  }
}
