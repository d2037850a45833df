// Holds a checkpoint to a witness policy: who cosigned it, and by when that was enough.
import { quote } from "@audit-record/core/internal";
import { type Checkpoint, openCheckpoint } from "./checkpoint-note.js";
import { cosignatureTimes } from "./cosignature.js";
import { parseVerifierKey, parseVerifierKeys, type Verifier } from "./keys.js";
import { parseNote } from "./note.js";
import { FormatError, type SignedText } from "./text.js";
import { checkWitnessPolicy, type Quorum, type WitnessPolicy } from "./witness-policy.js";

/** A witness whose cosignature holds. */
export interface Cosigner {
  /** What the policy calls the witness. */
  witness: string;
  /** The name in the witness's key. */
  name: string;
  /** When it cosigned, by its own clock, in RFC 3339. */
  time: string;
}

// A cosignature from the future would keep a checkpoint fresh for too long, but no two clocks agree exactly.
const MAX_CLOCK_SKEW_SECONDS = 300;

/** Reads a checkpoint that one of the keys signed and the policy's quorum cosigned, or throws a `FormatError`. */
export function openWitnessed(
  input: SignedText,
  keys: readonly Verifier[],
  policy?: WitnessPolicy,
): Checkpoint & { cosigners: Cosigner[]; witnessedAt: string | null } {
  const checkpoint = openCheckpoint(input, keys);
  if (policy === undefined) return { ...checkpoint, cosigners: [], witnessedAt: null };
  const { cosigners, time } = checkQuorum(checkpoint.note, policy);
  return { ...checkpoint, cosigners, witnessedAt: time };
}

/** The given verifier keys together with those of the policy's logs. */
export function trustedKeys(options: {
  verifierKey?: string | readonly string[];
  witnessPolicy?: WitnessPolicy;
}): Verifier[] {
  const { verifierKey, witnessPolicy } = options;
  if (witnessPolicy !== undefined) checkWitnessPolicy(witnessPolicy);
  return parseVerifierKeys([verifierKey ?? [], witnessPolicy?.logs ?? []].flat());
}

/** Who cosigned the note, and by when the quorum held. Throws a `FormatError` if it does not hold. */
export function checkQuorum(note: string, policy: WitnessPolicy): { cosigners: Cosigner[]; time: string | null } {
  const { cosigners, misdated } = cosignersOf(note, policy);
  const time = quorumTime(cosigners, policy);
  if (time !== undefined) return { cosigners, time };
  const list = (names: string[]): string => names.map((name) => quote(name)).join(", ");
  const found =
    cosigners.length === 0 ? "none of its witnesses" : `only ${list(cosigners.map((each) => each.witness))}`;
  const ignored = misdated.length === 0 ? "" : `; the cosignature of ${list(misdated)} is undated or from the future`;
  throw new FormatError(`it lacks the policy's quorum, since ${found} cosigned it${ignored}`);
}

/**
 * The policy's witnesses that cosigned the note, each once and with its earliest time. Those whose time is zero or in
 * the future are only named, as `misdated`. Throws a `FormatError` if a cosignature in a witness's name is false.
 */
export function cosignersOf(
  note: string,
  { witnesses }: Pick<WitnessPolicy, "witnesses">,
): { cosigners: Cosigner[]; misdated: string[] } {
  const parsed = parseNote(note);
  const latest = Date.now() / 1000 + MAX_CLOCK_SKEW_SECONDS;
  const cosigners: Cosigner[] = [];
  const misdated: string[] = [];
  for (const { name: witness, verifierKey } of witnesses) {
    const key = parseVerifierKey(verifierKey, "witness");
    const times = cosignatureTimes(parsed, key);
    const earliest = Math.min(...times.filter((seconds) => seconds > 0));
    if (earliest <= latest) cosigners.push({ witness, name: key.name, time: new Date(earliest * 1000).toISOString() });
    else if (times.length > 0) misdated.push(witness);
  }
  return { cosigners, misdated };
}

/** When these cosigners first made up the quorum: null if the policy demands none, and undefined if they do not. */
export function quorumTime(cosigners: readonly Cosigner[], { quorum }: WitnessPolicy): string | null | undefined {
  const timeOf = (part: Quorum): string | undefined => {
    if (typeof part === "string") return cosigners.find(({ witness }) => witness === part)?.time;
    return part.members.flatMap((member) => timeOf(member) ?? []).sort()[part.threshold - 1];
  };
  return quorum === null ? null : timeOf(quorum);
}
