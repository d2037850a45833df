export { inspectConfiguration, type ProxyState, type ServerState } from "./inspect.js";
export { findConfigurations } from "./places.js";
export { optionWith, valuesOf } from "./proxy-command.js";
export type { Change } from "./rewrite.js";
export { type Result, unwrapConfiguration, wrapConfiguration } from "./wrap.js";
