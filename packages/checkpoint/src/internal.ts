export { MAX_NOTE_BYTES } from "./note.js";
export { MAX_PROOF_BYTES } from "./proof-text.js";
