export { runProxy } from "./proxy/run.js";
export type { ServerExit } from "./proxy/server-process.js";
