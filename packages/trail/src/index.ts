export type { Progress } from "./checking/trail-reader.js";
export type { SourceOptions, TrailSource } from "./node/sources.js";
export { type EachReport, type NamedTrail, verifyEach } from "./verify-each.js";
export { type VerifyTrailOptions, verifyTrail } from "./verify-trail.js";
