import { checkManifest } from "@audit-record/chain";
import { AuditRecordError } from "@audit-record/core";
import { readText } from "./read-text.js";

export interface ManifestText {
  file?: string;
  text: string;
}

/** The one manifest that those files hold between them, if there are any. */
export async function findManifest(files: readonly string[]): Promise<ManifestText | undefined> {
  const found: ManifestText[] = [];
  for (const file of files) found.push({ file, text: await readText(file) });
  return agreedManifest(found);
}

/** The first of several manifests, provided that they all lead to the same verdict. */
export function agreedManifest(manifests: readonly ManifestText[]): ManifestText | undefined {
  const effects = manifests.map(effectOf);
  const differing = manifests.find((_, index) => effects[index] !== effects[0]);
  if (differing === undefined) return manifests[0];
  const message = `The manifests ${manifests[0]?.file} and ${differing.file} disagree. Choose one with --manifest.`;
  throw new AuditRecordError("conflicting-manifests", message);
}

function effectOf({ file, text }: ManifestText): string {
  try {
    const { algorithm, findings } = checkManifest(text);
    return [algorithm, ...findings.map(({ code }) => code)].join();
  } catch (error) {
    if (!(error instanceof AuditRecordError) || file === undefined) throw error;
    throw new AuditRecordError(error.code, `${file}: ${error.message}`, { cause: error });
  }
}
