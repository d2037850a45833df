import { checkManifest } from "@audit-record/chain";
import { AuditRecordError } from "@audit-record/core";

/** A manifest's JSON text, and where it came from. */
export interface ManifestText {
  file?: string | undefined;
  text: string;
}

/**
 * One of several manifests, provided that they all lead to the same verdict. The choice does not depend on their order.
 *
 * @throws `conflicting-manifests`, or as `checkManifest` does.
 */
export function agreedManifest(manifests: readonly ManifestText[]): ManifestText | undefined {
  const sorted = manifests.toSorted((a, b) => (`${a.file}${a.text}` < `${b.file}${b.text}` ? -1 : 1));
  const effects = sorted.map(effectOf);
  const differing = sorted.find((_, index) => effects[index] !== effects[0]);
  if (differing === undefined) return sorted[0];
  const message = `The manifests ${sorted[0]?.file} and ${differing.file} disagree. Choose one with \`manifest\`.`;
  throw new AuditRecordError("conflicting-manifests", message);
}

/** All that a manifest contributes to a verdict, as text that can be compared. */
function effectOf({ file, text }: ManifestText): string {
  try {
    const { algorithm, findings } = checkManifest(text);
    return [algorithm, ...findings.map(({ code }) => code)].join();
  } catch (error) {
    if (!(error instanceof AuditRecordError) || file === undefined) throw error;
    throw new AuditRecordError(error.code, `${file}: ${error.message}`, { cause: error });
  }
}
