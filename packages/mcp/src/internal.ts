export { runBridge } from "./bridge/run.js";
export { parseUpstream, type Upstream } from "./http/upstream.js";
export type { ProxyOptions } from "./proxy/run.js";
export { runProxy } from "./proxy/run.js";
export type { ServerExit } from "./proxy/server-process.js";
