export { DEFAULT_ALGORITHM, digest } from "./algorithms.js";
export { CANONICAL_FORM_VERSION, isOwnManifest } from "./manifest.js";
export { quickPreparer } from "./prepare-quickly.js";
export { GAP_EVENT_TYPE } from "./range/check-record.js";
export { type Range, RangeBuilder, type RangeSettings } from "./range/range.js";
export { linkRecord, type PreparedRecord, prepareRecord, splitAtLink } from "./seal.js";
export { LinkOrder, type Piece } from "./verify/link-order.js";
export { checkVerifyOptions, hashOption, type InternalVerifyOptions } from "./verify/options.js";
export { type RangeReader, verifyRanges } from "./verify/verify-ranges.js";
