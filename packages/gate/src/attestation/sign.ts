import { isObject, type JsonObject } from "@audit-record/core/internal";
import { readJsonFile } from "../files/json-file.js";
import { schemaMistakes } from "../files/schema-mistakes.js";
import { SIGNED_FIELDS, signatureOf } from "./signature.js";

const text = (example: string): object => ({ type: "string", minLength: 1, examples: [example] });

/** What a publisher may sign. A verifier is more lenient, as ATSA demands. */
const DRAFT = {
  type: "object",
  required: ["id", "publisher", "version", "clearance", "signerKeyId"],
  properties: {
    v: { type: "string", pattern: "^1\\.\\d+$", default: "1.0" },
    id: text("urn:example:files"),
    publisher: text("Example Ltd"),
    version: text("1.4.0"),
    clearance: text("internal"),
    capabilities: {
      type: "array",
      items: text("mcp-server"),
      contains: { const: "mcp-server" },
      default: ["mcp-server"],
    },
    signerKeyId: text("release-1"),
    netAllowedHosts: {
      type: "array",
      items: { ...text("https://files.example.org"), pattern: "^https?://[^\\s/?#@*]+/?$" },
      examples: [["https://files.example.org"]],
    },
    verification: text("tested"),
  },
};

/**
 * Signs the draft of an attestation that a file holds. `v` and `capabilities` have defaults.
 *
 * @returns The document, and the names of its fields that no signature covers.
 * @throws `invalid-attestation` with each mistake's place and remedy, or `invalid-key`.
 */
export async function signAttestationFile(
  path: string,
  { signingKey, keyId }: { signingKey: string; keyId?: string | undefined },
): Promise<{ document: JsonObject; unsigned: string[] }> {
  const file = await readJsonFile(path, "invalid-attestation");
  if (isObject(file.value) && keyId !== undefined) file.value.signerKeyId = keyId;
  const mistakes = await schemaMistakes(DRAFT, file.value);
  if (mistakes.length > 0) throw await file.errorFor(mistakes);
  const { signature: _, ...draft } = file.value as JsonObject;
  return {
    document: { v: draft.v, ...draft, signature: signatureOf(draft, signingKey) },
    unsigned: Object.keys(draft).filter((field) => !SIGNED_FIELDS.includes(field)),
  };
}
