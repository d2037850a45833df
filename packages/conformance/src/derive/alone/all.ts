import type { Vector } from "../../generated/vector.js";
import type { Model } from "../model.js";
import { chainVectors } from "./chains.js";
import { emissionVectors } from "./emission.js";
import { recordVectors } from "./records.js";

/**
 * The core's rules, on records that carry only this extension. The core vectors need another one, so without these an
 * implementation that knows only this one would pass with its times, links and ids unchecked.
 */
export function coreVectorsFor(model: Model): Vector[] {
  return [...recordVectors(model), ...chainVectors(model), ...emissionVectors(model)].map((vector) => ({
    ...vector,
    id: `ext/${model.type}/@core/${vector.id}`,
  }));
}
