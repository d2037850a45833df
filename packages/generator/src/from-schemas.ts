// The first stage. It makes code that other packages need, so nothing here may import one of them.
import type { Output, Schemas } from "./output.js";
import { chainCode, coreCode, registryCode } from "./outputs/core.js";
import { type Plan, plan, readSchemas } from "./plan.js";
import { harnessCode } from "./vectors/harness-code.js";

const OUTPUTS: Output<Schemas>[] = [coreCode, chainCode, registryCode, harnessCode];

export { applyPlan, staleFiles } from "./apply.js";

/** Everything that comes from `registry/core` alone. */
export function planFromSchemas(root: string): Promise<Plan> {
  return plan(OUTPUTS, readSchemas(root));
}
