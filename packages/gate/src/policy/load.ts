import { stat } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { quote } from "@audit-record/core/internal";
import { levelNamed, loadTrustRoot } from "../attestation/trust-root.js";
import { causeOf, type Mistake, readJsonFile } from "../files/json-file.js";
import { schemaMistakes } from "../files/schema-mistakes.js";
import type { AttestationPolicy, Policy } from "./policy.js";
import schema from "./policy.schema.json" with { type: "json" };

/** A policy as its file holds it, once the schema has passed it and filled in its defaults. */
type WrittenPolicy = Omit<Policy, "attestation"> & {
  $schema?: string;
  attestation?: Omit<AttestationPolicy, "trustRoot"> & { trustRoot: string };
};

/**
 * Reads and checks a policy file, and the trust root that it names.
 *
 * @throws `invalid-policy`, or `invalid-attestation` for the trust root, with each mistake's place and remedy.
 * @example
 * ```ts
 * const policy = await loadPolicy("policy.json");
 * ```
 */
export async function loadPolicy(path: string): Promise<Policy> {
  const file = await readJsonFile(path, "invalid-policy");
  const mistakes = await schemaMistakes(schema, file.value);
  if (mistakes.length > 0) throw await file.errorFor(mistakes);
  const { $schema: _, attestation: written, ...policy } = file.value as WrittenPolicy;
  if (written === undefined) return policy;

  const paths = {
    trustRoot: resolve(dirname(path), written.trustRoot),
    ...(written.document !== undefined && { document: resolve(dirname(path), written.document) }),
  };
  const missing = await missingFiles(paths);
  if (missing.length > 0) throw await file.errorFor(missing);

  const trustRoot = await loadTrustRoot(paths.trustRoot);
  if (levelNamed(trustRoot, written.requiredClearance) === undefined) {
    const levels = trustRoot.scheme.levels.map(({ name }) => quote(name)).join(", ");
    const message = `The trust root has no level ${quote(written.requiredClearance)}. Write one of these: ${levels}.`;
    throw await file.errorFor([{ pointer: "/attestation/requiredClearance", message }]);
  }
  return { ...policy, attestation: { ...written, ...paths, trustRoot } };
}

async function missingFiles(paths: Record<string, string>): Promise<Mistake[]> {
  const mistakes: Mistake[] = [];
  for (const [key, path] of Object.entries(paths)) {
    const problem = await stat(path).then((stats) => (stats.isFile() ? undefined : "it is not a file"), causeOf);
    if (problem === undefined) continue;
    const message = `Cannot read ${path}: ${problem}. Name a file, by a path that is relative to the policy.`;
    mistakes.push({ pointer: `/attestation/${key}`, message });
  }
  return mistakes;
}
