import { createReadStream } from "node:fs";
import { pathToFileURL } from "node:url";
import { parseJson, printable } from "@audit-record/core/internal";
import { causeOf, readText } from "../files/json-file.js";
import type { AttestationPolicy } from "../policy/policy.js";

/** A server's attestation, not yet judged, or the reason that there is none. */
export interface ObtainedAttestation {
  /** The parsed document. It is absent if there is a `problem`. */
  readonly document?: unknown;
  /** Where the document was sought. */
  readonly uri?: string;
  /** The origin of the server's endpoint. */
  readonly origin?: string;
  /** Why there is no document, as a sentence. */
  readonly problem?: string;
}

const WELL_KNOWN_PATH = "/.well-known/mcp-attestation";
const MAX_DOCUMENT_BYTES = 65_536;
const TIME_LIMIT_SECONDS = 5;
const LOOPBACK = /^(?:localhost|127\.\d+\.\d+\.\d+|\[::1\])$/;

/**
 * Reads the document that the policy names, or else fetches it from the origin of the server's endpoint. A fetch sends
 * no credentials, follows no redirect, and takes at most 64 KiB and five seconds. The promise never rejects.
 *
 * @param endpoint - The server's URL. A server on stdio has none.
 * @example
 * ```ts
 * const obtained = await obtainAttestation(policy.attestation, new URL("https://example.org/mcp"));
 * ```
 */
export async function obtainAttestation(
  { document: path }: Pick<AttestationPolicy, "document">,
  endpoint?: URL,
): Promise<ObtainedAttestation> {
  const origin = endpoint && { origin: endpoint.origin };
  const uri = path === undefined ? endpoint && endpoint.origin + WELL_KNOWN_PATH : pathToFileURL(path).href;
  if (uri === undefined) {
    return { problem: `A server on stdio cannot be asked for an attestation. Name a "document" in the policy.` };
  }
  try {
    const source = path === undefined ? await fetchBody(new URL(uri)) : createReadStream(path);
    return { ...origin, uri, ...(await readAttestation(source)) };
  } catch (error) {
    const timedOut = error instanceof Error && error.name === "TimeoutError";
    const cause = timedOut ? `it took over ${TIME_LIMIT_SECONDS} seconds` : causeOf(error);
    return { ...origin, uri, problem: printable(`Cannot read the attestation at ${uri}: ${cause}.`) };
  }
}

/** Parses a document. Text that is not JSON is a `problem`, and bytes that cannot be read as text are an exception. */
export async function readAttestation(source: AsyncIterable<Uint8Array>): Promise<ObtainedAttestation> {
  const parsed = parseJson(await readText(source, MAX_DOCUMENT_BYTES));
  return parsed.ok
    ? { document: parsed.value }
    : { problem: `The attestation is malformed. ${parsed.finding.message}` };
}

async function fetchBody(url: URL): Promise<AsyncIterable<Uint8Array>> {
  // Without TLS, anyone on the path could serve a copy of an honest server's document.
  if (url.protocol !== "https:" && !(url.protocol === "http:" && LOOPBACK.test(url.hostname))) {
    throw new Error(`one is fetched only over HTTPS or from this machine. Name a "document" in the policy instead`);
  }
  const { status, body } = await fetch(url, {
    headers: { accept: "application/json" },
    redirect: "manual",
    signal: AbortSignal.timeout(TIME_LIMIT_SECONDS * 1000),
  });
  if (status === 200 && body !== null) return body;
  await body?.cancel();
  const redirect = status >= 300 && status < 400 ? ", and redirects are not followed" : "";
  throw new Error(`the server answered with HTTP status ${status}${redirect}`);
}
