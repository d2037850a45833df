export type { Progress } from "./checking/trail-reader.js";
export type { TrailSource } from "./input/sources.js";
export { type VerifyTrailOptions, verifyTrail } from "./verify-trail.js";
