import { checkOptionNames, isObject } from "@audit-record/core/internal";
import { OPTION_NAMES } from "./verify/options.js";

// One object of options may serve the verifiers too.
const KNOWN = ["algorithm", ...OPTION_NAMES, "threads", "onProgress", "recursive", "otherFiles"];
const USE_ALGORITHM = "The hash algorithm is set by `algorithm`.";
const INSTEAD_OF = { alg: USE_ALGORITHM, hash: USE_ALGORITHM, hashAlgorithm: USE_ALGORITHM };

// These functions run once for each record, and an unknown option is worth one warning.
const accepted = new Set<string>(KNOWN);

/**
 * Refuses a misspelt option of `sealRecord` or `hashRecord`, which would give a hash by the wrong algorithm.
 *
 * @throws `invalid-option`.
 */
export function checkSealingOptions(options: unknown): void {
  if (isObject(options) && Object.keys(options).every((name) => accepted.has(name))) return;
  checkOptionNames(options, KNOWN, INSTEAD_OF);
  for (const [name, value] of Object.entries(options as object)) if (value !== undefined) accepted.add(name);
}
