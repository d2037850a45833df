import { AuditRecordError, type Extension } from "@audit-record/core";
import { checkRegistry, type RegistryOptions } from "./check-registry.js";
import { describeProblem, type EntryProblem } from "./problem.js";

const PROBLEMS_SHOWN = 20;

/**
 * Loads a directory's `*.json` entries for sealing or verifying, with no build step.
 *
 * @returns The extensions that are not in `options.extensions` already, and newer versions of those that are. Put
 * them after the known ones. A verdict that rests on any of them has the note `provisional-extension`.
 * @throws AuditRecordError `invalid-registry` if {@link checkRegistry} finds a problem, or `unreadable-input`.
 * @example
 * ```ts
 * const ours = await loadRegistry("./my-entries", { extensions: allExtensions });
 * const report = await verifyChain(lines, { extensions: [...allExtensions, ...ours] });
 * ```
 */
export async function loadRegistry(directory: string, options: RegistryOptions = {}): Promise<Extension[]> {
  const { extensions, problems } = await checkRegistry(directory, options);
  if (problems.length > 0) throw invalidRegistry(directory, problems);
  return extensions.filter(
    ({ type, supersedes }) => supersedes || !options.extensions?.some((known) => known.type === type),
  );
}

export function invalidRegistry(directory: string, problems: EntryProblem[]): AuditRecordError {
  const lines = [
    `The entries in ${directory} cannot be used:`,
    ...problems.slice(0, PROBLEMS_SHOWN).map(describeProblem),
  ];
  if (problems.length > PROBLEMS_SHOWN) lines.push('"audit-record registry check" lists the rest.');
  return new AuditRecordError("invalid-registry", lines.join("\n"));
}
