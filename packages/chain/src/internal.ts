export { algorithmNamed, DEFAULT_ALGORITHM, digest } from "./algorithms.js";
export { CANONICAL_FORM_VERSION } from "./manifest.js";
export { linkRecord, type PreparedRecord, prepareRecord } from "./seal.js";
