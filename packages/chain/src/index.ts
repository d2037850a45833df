export type { Algorithm } from "./algorithms.js";
export type { Manifest } from "./generated/manifest.js";
export { hashRecord } from "./hash-record.js";
export { checkManifest, type ManifestCheck } from "./manifest.js";
export { type SealOptions, sealRecord, type UnsealedRecord } from "./seal.js";
export type { Anchor, SeenRecord, VerifyOptions } from "./verify/options.js";
export type { Report } from "./verify/report.js";
export { verifyChain } from "./verify/verify-chain.js";
export type { Voucher, Vouching } from "./verify/vouching.js";
