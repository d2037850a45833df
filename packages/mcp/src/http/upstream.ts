import { validateHeaderName, validateHeaderValue } from "node:http";
import { unescape as percentDecode } from "node:querystring";
import { AuditRecordError } from "@audit-record/core";

/** Headers that frame a request or carry the protocol. A fixed value would make the server read another request. */
const RESERVED_HEADER =
  /^(?:host|connection|keep-alive|te|trailer|transfer-encoding|upgrade|expect|content-.*|accept-encoding|last-event-id|mcp-(?:session-id|method|name|param-.*))$/;

/** The one Streamable HTTP server that a proxy or a bridge talks to. */
export interface Upstream {
  /** Its endpoint, without user, password or fragment. The query may hold a key, so never show this. */
  url: URL;
  /** The headers to add to requests, by lower-case name. Their values are secret. */
  headers: Readonly<Record<string, string>>;
  /** The endpoint without its credentials, parameters and query, for records and messages. */
  name: string;
}

/**
 * Checks a server's URL and the headers to send it. A user and password in the URL become Basic authorization.
 *
 * @throws `invalid-option`, with a message that quotes neither the URL nor a header's value.
 */
export function parseUpstream(address: string, given: Iterable<readonly [string, string]> = []): Upstream {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (url?.protocol !== "http:" && url?.protocol !== "https:") {
    throw invalid("The server's URL must be a valid http:// or https:// URL, such as https://example.com/mcp.");
  }
  const headers = new Map<string, string>();
  for (const [name, value] of given) {
    // Many hosts' configurations list this header, which every message has anyway.
    if (/^content-type: application\/json$/i.test(`${name}: ${value}`)) continue;
    checkHeader(name, value);
    if (headers.has(name.toLowerCase())) throw invalid(`The header ${name} is given twice.`);
    headers.set(name.toLowerCase(), value);
  }
  if (url.username !== "" || url.password !== "") {
    if (headers.has("authorization")) throw invalid("Give a user in the URL or an Authorization header, not both.");
    const credentials = `${percentDecode(url.username)}:${percentDecode(url.password)}`;
    headers.set("authorization", `Basic ${Buffer.from(credentials).toString("base64")}`);
  }
  url.username = url.password = url.hash = "";
  return { url, headers: Object.fromEntries(headers), name: url.origin + url.pathname.replace(/;.*/, "") };
}

function checkHeader(name: string, value: string): void {
  try {
    validateHeaderName(name);
  } catch {
    throw invalid("A header's name may hold only letters, digits and marks such as the hyphen.");
  }
  if (RESERVED_HEADER.test(name.toLowerCase())) throw invalid(`The header ${name} cannot be given a fixed value.`);
  try {
    validateHeaderValue(name, value);
  } catch {
    throw invalid(`The value for the header ${name} holds a line break or another character that HTTP forbids.`);
  }
}

function invalid(message: string): AuditRecordError {
  return new AuditRecordError("invalid-option", message);
}
