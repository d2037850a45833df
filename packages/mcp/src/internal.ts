export { runProxy, type ServerExit } from "./proxy/run.js";
