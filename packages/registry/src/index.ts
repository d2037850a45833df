export { checkRegistry, type RegistryOptions, type RegistryReport } from "./check-registry.js";
export type { RegistryChange } from "./diff/change.js";
export { diffRegistries } from "./diff-registries.js";
export { loadRegistry } from "./load.js";
export type { EntryProblem } from "./problem.js";
