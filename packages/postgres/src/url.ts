import { AuditRecordError } from "@audit-record/core";

const URL_PARTS = /^([a-z][a-z0-9+.-]*:\/\/)([^/?#]*)([^?#]*)(.*)$/is;

/** A URL as it may be printed: without its password, and without its query, which may hold one. */
export function describeUrl(url: string): string {
  const [, scheme = "", authority = "", path = ""] = URL_PARTS.exec(url) ?? [];
  if (isAmbiguous(url)) return `${scheme}…`;
  const at = authority.lastIndexOf("@");
  const user = at < 0 ? "" : `${authority.slice(0, at).split(":")[0]}@`;
  return `${scheme}${user}${authority.slice(at + 1)}${path}`;
}

/** Refuses a URL whose password the driver would take for a host, a port or a database, and name in its errors. */
export function checkUrl(url: string): void {
  if (typeof url !== "string" || !/^postgres(?:ql)?:\/\//i.test(url)) {
    throw new AuditRecordError("invalid-option", "A PostgreSQL store needs a URL that begins with postgres://.");
  }
  if (isAmbiguous(url)) {
    const message = `Cannot read the URL ${describeUrl(url)}. Expected postgres://USER:PASSWORD@HOST:PORT/DATABASE?NAME=VALUE, with any / ? # @ & or = within a part percent-encoded.`;
    throw new AuditRecordError("invalid-option", message);
  }
}

/** Takes the passwords of a URL and of the environment out of a message that someone else wrote. */
export function hidePasswords(message: string, url: string): string {
  const [, , authority = "", , query = ""] = URL_PARTS.exec(url) ?? [];
  const inQuery = Array.from(query.matchAll(/[?&][^=&]*password=([^&]*)/gi), (match) => match[1]);
  return [/:(.*)@/s.exec(authority)?.[1], ...inQuery, process.env.PGPASSWORD]
    .flatMap((password) => (password ? [password, decode(password)] : []))
    .sort((a, b) => b.length - a.length)
    .reduce((text, password) => text.replaceAll(password, "***"), message);
}

// Whether a password may have run on into another part.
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
