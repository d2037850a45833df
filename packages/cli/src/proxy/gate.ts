import { loadPolicy } from "@audit-record/gate";
import { openGateState } from "@audit-record/gate/internal/state";
import type { GateOptions } from "@audit-record/mcp/internal";
import { expandPath } from "@audit-record/recorder/internal";
import { gateCommand, gateStateDirectory } from "../gate/state-flag.js";
import type { Invocation } from "../io.js";
import { warn } from "../say.js";
import type { ProxyFlags } from "./flags.js";

/** Reads the policy that `--policy` names. A mistake in it throws. */
export async function loadGate(io: Invocation, file: string, flags: ProxyFlags): Promise<GateOptions> {
  const policy = await loadPolicy(expandPath(file, io.env));
  if (flags.url === undefined && policy.attestation && policy.attestation.document === undefined) {
    throw new Error(
      `The policy ${file} could never admit this server, since one on stdio cannot be asked for its attestation. Name the file that holds it in "attestation.document".`,
    );
  }
  const directory = gateStateDirectory(io, flags.gateState);
  const goesByName = policy.pins !== "off" || policy.rules.some((rule) => rule.server !== undefined);
  if (goesByName && flags.server === undefined && flags.url === undefined) {
    warn(io, "pins and rules know this server by its program's name, which others may share; name it with --server");
  }
  return { policy, state: openGateState(directory), command: (verb, id) => gateCommand(io, directory, verb, id) };
}
