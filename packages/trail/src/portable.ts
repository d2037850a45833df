// The half of this package that uses only web APIs. A browser supplies its own inputs and platform.
export { readBatches } from "./framing/read-batches.js";
export { unpack } from "./framing/unpack.js";
export { holdsRecords } from "./input/holds-records.js";
export type { Input, Platform } from "./input/input.js";
export { type Trail, verifyInputs } from "./verify-inputs.js";
