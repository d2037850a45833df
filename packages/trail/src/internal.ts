export { readBatches } from "./framing/read-batches.js";
export { unpack } from "./framing/unpack.js";
export { agreedManifest, findManifest, type ManifestText } from "./input/find-manifest.js";
export { unreadable } from "./input/io-error.js";
export { readText } from "./input/read-text.js";
export { resolveSources } from "./input/sources.js";
export { nameManifestFile } from "./verify-trail.js";
