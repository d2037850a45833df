export { foldName } from "./policy/rules.js";
