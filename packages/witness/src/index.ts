export { type CosignOptions, type CosignResult, collectCosignatures, type WitnessFailure } from "./client.js";
export { generateWitnessKey, type RunningWitness, startWitness, type WitnessOptions } from "./server/start.js";
