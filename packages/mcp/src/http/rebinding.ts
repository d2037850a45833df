// The proxy replaces `Host`, so the server can no longer notice DNS rebinding, and the proxy must.
import type { IncomingHttpHeaders } from "node:http";
import { isIP } from "node:net";
import { AuditRecordError } from "@audit-record/core";
import { Refusal } from "./refusal.js";

const HOST_AND_PORT = /^(?:\[([\da-f:.]+)\]|([\w.-]+?)\.?)(?::\d*)?$/i;
const LOOPBACK_ORIGIN = /^https?:\/\/(?:localhost|127(?:\.\d+){3}|\[::1\])(?::\d+)?$/;

/** Refuses requests from web pages, and under host names, that the operator has not named. */
export class RebindingGuard {
  readonly #hosts: ReadonlySet<string>;
  readonly #origins: ReadonlySet<string>;

  /** @throws `invalid-option` for a host or an origin that is misspelled. */
  constructor(hosts: readonly string[], origins: readonly string[]) {
    this.#hosts = new Set(["localhost", ...hosts.map(parseHost)]);
    this.#origins = new Set(origins.map(parseOrigin));
  }

  /** @throws {@link Refusal} */
  check({ host = "", origin }: IncomingHttpHeaders): void {
    const name = hostName(host) ?? "";
    // Rebinding needs a name in the DNS, so any address is safe.
    if (!this.#hosts.has(name) && isIP(name) === 0) throw new Refusal(403, "the request's Host is not an allowed host");
    if (origin !== undefined && !this.#origins.has(origin) && !LOOPBACK_ORIGIN.test(origin)) {
      throw new Refusal(403, "the request's Origin is not an allowed origin");
    }
  }
}

function hostName(host: string): string | undefined {
  const [, address, name] = HOST_AND_PORT.exec(host) ?? [];
  return (address ?? name)?.toLowerCase();
}

function parseHost(host: string): string {
  const name = isIP(host) === 0 ? hostName(host) : host;
  if (name !== undefined) return name;
  throw new AuditRecordError("invalid-option", "An allowed host is one name, such as mcp.example.com.");
}

function parseOrigin(origin: string): string {
  const [, withoutSlash] = /^([a-z][a-z\d+.-]*:\/\/[\w.:[\]-]+)\/?$/i.exec(origin) ?? [];
  if (withoutSlash === undefined || !URL.canParse(withoutSlash)) {
    throw new AuditRecordError(
      "invalid-option",
      "An allowed origin is a scheme and a host, such as https://example.com.",
    );
  }
  // `URL` knows no origin for the scheme of a browser extension or a desktop application.
  return /^https?:/i.test(origin) ? new URL(origin).origin : withoutSlash;
}
