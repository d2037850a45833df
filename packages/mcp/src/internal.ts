export { type ProxyOptions, runProxy, type ServerExit } from "./proxy/run.js";
