export { checkEvidence, type EvidenceCheck, type EvidenceReport } from "./check.js";
export { type EraseOptions, type Erasure, eraseEvidence } from "./erase.js";
export { type EvidenceKeeper, type Identity, type KeepOptions, keepEvidence, type PayloadData } from "./keeper.js";
export { type EvidenceReader, type Payload, type RecordWithEvidence, readEvidence } from "./reader.js";
