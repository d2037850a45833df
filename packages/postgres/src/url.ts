import { AuditRecordError } from "@audit-record/core";
import { checkTls, TLS_PARAMETERS } from "./tls.js";

const URL_PARTS = /^([a-z][a-z0-9+.-]*:\/\/)([^/?#]*)([^?#]*)(.*)$/is;

/** A URL as it may be printed: without its password, and without its query, which may hold one. */
export function describeUrl(url: string): string {
  const [, scheme = "", authority = "", path = ""] = URL_PARTS.exec(url) ?? [];
  if (isAmbiguous(url)) return `${scheme}…`;
  const at = authority.lastIndexOf("@");
  const user = at < 0 ? "" : `${authority.slice(0, at).split(":")[0]}@`;
  return `${scheme}${user}${authority.slice(at + 1)}${path}`;
}

/**
 * Refuses a URL with TLS settings that cannot be honoured, or with a password that the driver would mistake for a
 * host, a port or a database, and so print in its errors.
 */
export function checkUrl(url: string): void {
  if (typeof url !== "string" || !/^postgres(?:ql)?:\/\//i.test(url)) {
    throw new AuditRecordError("invalid-option", "A PostgreSQL store needs a URL that begins with postgres://.");
  }
  if (isAmbiguous(url)) {
    const message = `Cannot read the URL ${describeUrl(url)}. Expected postgres://USER:PASSWORD@HOST:PORT/DATABASE?NAME=VALUE, with any / ? # @ & or = within a part percent-encoded.`;
    throw new AuditRecordError("invalid-option", message);
  }
  checkTls(splitUrl(url).query);
}

/** Separates what the driver should read from a URL from what we read ourselves. */
export function splitUrl(url: string): { withoutTls: string; query: URLSearchParams; hasPassword: boolean } {
  const [, scheme = "", authority = "", path = "", rest = ""] = URL_PARTS.exec(url) ?? [];
  const pairs = rest.replace(/#.*/s, "").slice(1).split("&");
  const kept = pairs.filter((pair) => !TLS_PARAMETERS.includes(decode(pair.replace(/=.*/s, ""))));
  const query = new URLSearchParams(pairs.join("&"));
  const hasPassword = /:.+@/s.test(authority) || Boolean(query.get("password"));
  return { withoutTls: `${scheme}${authority}${path}?${kept.join("&")}`, query, hasPassword };
}

/** Removes the passwords of a URL and of the environment from a message of the driver's or the server's. */
export function hidePasswords(message: string, url: string): string {
  const [, , authority = "", , query = ""] = URL_PARTS.exec(url) ?? [];
  const inQuery = Array.from(query.matchAll(/[?&][^=&]*password=([^&]*)/gi), (match) => match[1]);
  return [/:(.*)@/s.exec(authority)?.[1], ...inQuery, process.env.AUDIT_RECORD_PGPASSWORD, process.env.PGPASSWORD]
    .flatMap((password) => (password ? [password, decode(password)] : []))
    .sort((a, b) => b.length - a.length)
    .reduce((text, password) => text.replaceAll(password, "***"), message);
}

// Whether an unescaped character may have put part of the password into the host, the path or the query.
function isAmbiguous(url: string): boolean {
  const [, scheme, authority = "", path = "", query = ""] = URL_PARTS.exec(url) ?? [];
  if (scheme === undefined || /[@&=]/.test(path) || /^[^=]*@|#.*@/s.test(query)) return true;
  if (query.includes("@") && !authority.includes("@") && !/^\?(?:[a-z_]+=[^&]*&?)*$/.test(query)) return true;
  return !/^(?:\[[0-9a-f:.]*\]|[^:]*)(?::\d*)?$/i.test(authority.slice(authority.lastIndexOf("@") + 1));
}

function decode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
