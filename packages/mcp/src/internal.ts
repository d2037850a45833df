export { runBridge } from "./bridge/run.js";
export type { GateOptions } from "./gate/findings.js";
export { openIdentity } from "./http/identity.js";
export { RebindingGuard } from "./http/rebinding.js";
export { startReverseProxy } from "./http/reverse-proxy.js";
export { parseUpstream, type Upstream } from "./http/upstream.js";
export type { ProxyOptions } from "./proxy/run.js";
export { closeRecorder, runProxy } from "./proxy/run.js";
export type { ServerExit } from "./proxy/server-process.js";
