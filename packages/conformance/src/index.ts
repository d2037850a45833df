export type { Answer } from "./generated/adapter-answer.js";
export type { Expected, ScriptedEvent, Vector } from "./generated/vector.js";
export type { Implementation } from "./implementation.js";
export type { ConformanceReport, VectorResult } from "./report.js";
export { type ConformanceOptions, checkVector, runConformance } from "./run.js";
export { serveAdapter } from "./serve.js";
export { loadVectors, type VectorOptions } from "./suite.js";
