import type { SignedText } from "@audit-record/checkpoint";
import { MAX_TOKEN_BYTES } from "@audit-record/checkpoint/internal";
import { AuditRecordError } from "@audit-record/core";
import { checkOptionNames, messageOf } from "@audit-record/core/internal";
import { Integer } from "asn1js";
import { MessageImprint, TimeStampReq } from "pkijs";
import { nameOf } from "./certificates.js";
import { openToken } from "./token.js";

/** The options of {@link requestTimestamp}. */
export interface RequestTimestampOptions {
  /** The authority's `http:` or `https:` address. It is sent only a hash and a random number. */
  url: string | URL;
  /** How long the whole exchange may take: 30 seconds by default. */
  timeoutSeconds?: number;
}

/** An authority's answer. Its name and time are its own claims until `timestampAnchor` has checked them against a root. */
export interface Timestamp {
  /** The whole RFC 3161 response, to be kept as a `.tsr` file. */
  token: Uint8Array;
  authority: string;
  /** In ISO 8601 and UTC. */
  time: string;
}

/**
 * Has an RFC 3161 authority stamp the SHA-256 of a checkpoint's exact bytes, so add any cosignatures first. The answer
 * must carry this request's nonce and imprint, under a true signature.
 *
 * @throws `AuditRecordError` with the code `timestamp-failed` or `invalid-option`.
 * @example
 * ```ts
 * const { token } = await requestTimestamp(checkpoint, { url: "https://tsa.example.org" });
 * await writeFile("latest.tsr", token);
 * ```
 */
export async function requestTimestamp(checkpoint: SignedText, options: RequestTimestampOptions): Promise<Timestamp> {
  checkOptionNames(options, ["url", "timeoutSeconds"]);
  const url = parseAddress(String(options.url));
  const data = typeof checkpoint === "string" ? new TextEncoder().encode(checkpoint) : Uint8Array.from(checkpoint);
  // The high bit is set so that the number always has the same length.
  const nonce = (crypto.getRandomValues(new BigUint64Array(1))[0] as bigint) | (1n << 63n);
  const messageImprint = await MessageImprint.create("SHA-256", data);
  const query = new TimeStampReq({ version: 1, messageImprint, nonce: Integer.fromBigInt(nonce), certReq: true });
  try {
    const token = await post(url, query.toSchema().toBER(), options.timeoutSeconds ?? 30);
    const opened = await openToken(token, data);
    if (opened.nonce !== nonce) throw new Error("the timestamp lacks this request's nonce, so it may be an old one");
    return { token, authority: nameOf(opened.signer), time: opened.time.toISOString() };
  } catch (cause) {
    // The path and the query may hold a secret. Fetch keeps the reason for a failure in the error's own cause.
    const reason = messageOf((cause as Error).cause ?? cause);
    throw new AuditRecordError("timestamp-failed", `No timestamp from ${url.origin}: ${reason}.`, { cause });
  }
}

function parseAddress(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url !== undefined && /^https?:$/.test(url.protocol) && url.username + url.password === "") return url;
  const message = "A timestamp authority's address must be an http: or https: URL, with no user name or password.";
  throw new AuditRecordError("invalid-option", message);
}

async function post(url: URL, body: ArrayBuffer, timeoutSeconds: number): Promise<Uint8Array> {
  const response = await fetch(url, {
    method: "POST",
    headers: { "content-type": "application/timestamp-query" },
    body,
    redirect: "manual",
    signal: AbortSignal.timeout(Math.ceil(timeoutSeconds * 1000)),
  });
  if (!response.ok) {
    await response.body?.cancel();
    throw new Error(`it answered with HTTP status ${response.status}`);
  }
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let length = 0;
  for await (const chunk of response.body ?? []) {
    chunks.push(chunk);
    length += chunk.length;
    if (length > MAX_TOKEN_BYTES) break;
  }
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}
