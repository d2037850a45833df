import { checkManifest, hashRecord } from "@audit-record/chain";
import { DEFAULT_ALGORITHM, digest } from "@audit-record/chain/internal";
import type { Finding, FindingCode } from "@audit-record/core";
import { checkOptionNames, decodeUtf8, finding } from "@audit-record/core/internal";
import { KEY_ADVICE, KEY_OPTIONS, type TrustOptions } from "./anchor.js";
import { rootFromPath } from "./inclusion.js";
import { parseProof } from "./proof-text.js";
import { type Cosigner, openWitnessed, trustedKeys } from "./quorum.js";
import { FormatError, type SignedText } from "./text.js";
import type { WitnessPolicy } from "./witness-policy.js";

/** The options of {@link verifyProof}. */
export interface VerifyProofOptions extends TrustOptions {
  /** The JSON text of the trail's manifest. It is needed only if records are not hashed with SHA-256. */
  manifest?: string;
}

/** The options of {@link verifyProof} for a proof whose checkpoint witnesses must have cosigned. */
export interface WitnessedProofOptions extends Partial<VerifyProofOptions> {
  /** The quorum to demand. The policy's logs are trusted beside any `verifierKey`. */
  witnessPolicy: WitnessPolicy;
}

/** The proven record and its place, or the one reason to refuse the proof. */
export type VerifyProofResult =
  | {
      ok: true;
      /** The record's canonical form: every protected field, and nothing else. */
      canonical: string;
      /** The record's `event_hash`. */
      hash: string;
      /** The record's place in the trail, from 1. */
      record: number;
      /** How many records the checkpoint covers. */
      records: number;
      origin: string;
      /** With a policy, those of its witnesses that cosigned the checkpoint. */
      cosigners?: Cosigner[];
      /** With a policy, the time by which its quorum had cosigned; null if it demands none. */
      witnessedAt?: string | null;
    }
  | { ok: false; finding: Finding };

// Parsing a record takes many times its size in memory. A larger one is parsed only if the signed tree contains it.
const MAX_UNPROVEN_RECORD_BYTES = 2 ** 20;

/**
 * Checks that a proof's record is among those that the key's holder signed. It needs no access to the trail. It
 * shows that the record was there, and does not judge whether the record conforms.
 *
 * @throws `AuditRecordError` with the code `invalid-key`, `invalid-option`, `unknown-algorithm` or `unknown-canonical-form`.
 * @example
 * ```ts
 * const result = verifyProof(await readFile("e3.tlog-proof"), { verifierKey });
 * if (result.ok) console.log(JSON.parse(result.canonical).principal_id);
 * ```
 */
export function verifyProof(proof: SignedText, options: VerifyProofOptions | WitnessedProofOptions): VerifyProofResult {
  checkOptionNames(options, [...KEY_OPTIONS, "manifest", "witnessPolicy"], KEY_ADVICE);
  const { manifest, witnessPolicy } = options as Partial<WitnessedProofOptions>;
  const keys = trustedKeys(options);
  const declared = manifest === undefined ? undefined : checkManifest(manifest);
  const invalid = declared?.findings.find(({ severity }) => severity === "error");
  if (invalid) return { ok: false, finding: invalid };

  const parts = catchFormatError(() => parseProof(proof));
  if (parts instanceof FormatError) return refuse("malformed", `The proof is damaged: ${parts.message}.`);
  const checkpoint = catchFormatError(() => openWitnessed(parts.note, keys, witnessPolicy));
  if (checkpoint instanceof FormatError) {
    return refuse("checkpoint-untrusted", `The proof's checkpoint cannot be trusted: ${checkpoint.message}.`);
  }

  const { size, root, origin, cosigners, witnessedAt } = checkpoint;
  const algorithm = declared?.algorithm ?? DEFAULT_ALGORITHM;
  const hash = digest(algorithm, parts.extra);
  const isInTree = rootFromPath(hash, parts.path, { index: parts.index, size }) === root;
  const hint = declared ? "" : " If the trail is not hashed with SHA-256, give its manifest.";
  const notInTree = refuse(
    "checkpoint-mismatch",
    `The proof does not lead from its record to the checkpoint's root.${hint}`,
  );
  if (!isInTree && parts.extra.length > MAX_UNPROVEN_RECORD_BYTES) return notInTree;

  // The text must be a canonical form, or it could show the reader fields that no record's hash covers.
  const canonical = decodeUtf8(parts.extra);
  if (canonical === undefined) return refuse("malformed", "The proof's record is not valid UTF-8.");
  const hashed = hashRecord(canonical, { algorithm });
  if (!hashed.ok) return hashed;
  if (hashed.canonical !== canonical) return refuse("malformed", "The proof's record is not exactly a canonical form.");
  if (!isInTree) return notInTree;
  const witnessed = witnessPolicy && { cosigners, witnessedAt };
  return { ok: true, canonical, hash, record: parts.index + 1, records: size, origin, ...witnessed };
}

function catchFormatError<Value>(parse: () => Value): Value | FormatError {
  try {
    return parse();
  } catch (error) {
    if (error instanceof FormatError) return error;
    throw error;
  }
}

function refuse(code: FindingCode, message: string): VerifyProofResult {
  return { ok: false, finding: finding(code, message) };
}
