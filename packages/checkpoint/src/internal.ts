export { type Checkpoint, openCheckpoint, parseCheckpointUnverified } from "./checkpoint-note.js";
export { isConsistent } from "./consistency.js";
export { cosignatureLine } from "./cosignature.js";
export { generateKey, parseSigningKey, parseVerifierKey, type Signer, type Verifier } from "./keys.js";
export { MAX_NOTE_BYTES, parseNote, signatureLines } from "./note.js";
export { MAX_PROOF_BYTES } from "./proof-text.js";
export { cosignersOf, quorumTime } from "./quorum.js";
export { decodeText, FormatError, isTreeHash, parseCount } from "./text.js";
export { checkWitnessPolicy, MAX_POLICY_BYTES } from "./witness-policy.js";
