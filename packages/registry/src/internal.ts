export { describeProblem } from "./problem.js";
export { startingEntry } from "./starting-entry.js";
