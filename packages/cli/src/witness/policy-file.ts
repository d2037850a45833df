import { parseWitnessPolicy, type WitnessPolicy } from "@audit-record/checkpoint";
import { MAX_POLICY_BYTES } from "@audit-record/checkpoint/internal";
import { messageOf } from "@audit-record/core/internal";
import { readBounded } from "../checkpoint/read-file.js";
import type { Invocation } from "../io.js";

/** Reads the file of `--witness-policy`. An error names the file. */
export async function readWitnessPolicy(io: Invocation, file: string): Promise<WitnessPolicy> {
  const bytes = await readBounded(io, file, MAX_POLICY_BYTES);
  try {
    return parseWitnessPolicy(bytes);
  } catch (cause) {
    throw new Error(`${file}: ${messageOf(cause)}`, { cause });
  }
}
