// audit-record conformance -- node adapter.js [--registry DIR]
import { parseArgs } from "node:util";
import { serveAdapter } from "@audit-record/conformance";
import { allExtensions } from "@audit-record/extensions";
import { loadRegistry } from "@audit-record/registry";
import { implementation } from "./implementation.js";

const { registry } = parseArgs({ options: { registry: { type: "string" } } }).values;
const proposed = registry === undefined ? [] : await loadRegistry(registry, { extensions: allExtensions });

await serveAdapter(implementation([...allExtensions, ...proposed]));
