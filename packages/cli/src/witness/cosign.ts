import {
  type CreateConsistencyProofResult,
  createConsistencyProof,
  type TrailVerifier,
  type WitnessPolicy,
} from "@audit-record/checkpoint";
import { collectCosignatures } from "@audit-record/witness";
import type { Invocation } from "../io.js";
import { say } from "../say.js";

type Proving = Promise<CreateConsistencyProofResult>;

/** Collects cosignatures, and says what each witness did. `read` lends the trail for one consistency proof. */
export async function cosign(
  io: Invocation,
  checkpoint: string,
  witnessPolicy: WitnessPolicy,
  read: (use: (verify: TrailVerifier) => Proving) => Proving,
): Promise<{ ok: boolean; checkpoint: string }> {
  const result = await collectCosignatures(checkpoint, {
    witnessPolicy,
    proveFrom: (oldSize) => read((verify) => createConsistencyProof(verify, { checkpoint, oldSize })),
  });
  for (const { witness, time } of result.cosigners) say(io, `The witness ${witness} cosigned at ${time}.`);
  for (const { witness, message } of result.failures) say(io, `The witness ${witness} did not cosign. ${message}`);
  return result;
}
