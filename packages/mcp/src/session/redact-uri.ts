import { CUT_MARK } from "../wire/fields.js";

const REDACTED = "[redacted]";
/** Matches the scheme (a JDBC URL has two) and its slashes. URL parsers read `\` as a slash, and skip tabs and breaks. */
const BEFORE_AUTHORITY = /^(?:[^/\\?#@]*:)?[/\\\t\n\r]+/;
const SCHEME = /^\s*[a-z][a-z0-9+.-]*:/i;
/** With these schemes, URL parsers find a host after any number of slashes, even none. */
const WEB_SCHEME = /^\s*(?:https?|wss?|ftp):/i;
/** A query, a fragment, or parameters such as `;jsessionid=` and `;password=`. */
const PARAMETERS = /[?#]|;[\w .-]{1,64}=/;

/**
 * A resource's URI without its credentials, query and fragment, and otherwise spelled as the client spelled it.
 * `URL` would refuse many URIs that servers accept, and would leave a badly escaped password in the path.
 */
export function redactUri(uri: string): string {
  if (/^\s*data:/i.test(uri)) return `data:${REDACTED}`;
  const hierarchical = BEFORE_AUTHORITY.exec(uri)?.[0];
  const prefix = hierarchical ?? SCHEME.exec(uri)?.[0] ?? "";
  const rest = uri.slice(prefix.length);
  const cut = rest.search(PARAMETERS);
  const kept = cut === -1 ? rest : rest.slice(0, cut);
  // An "@" in the part that is dropped, or past the cut of a long URI, may end a password that begins in the kept part.
  const atSignFollows = rest.includes("@", kept.length) || rest.endsWith(CUT_MARK);

  const slash = kept.indexOf("/");
  const first = slash === -1 ? kept : kept.slice(0, slash);
  const path = kept.slice(first.length);
  if (hierarchical === undefined) {
    if (atSignFollows && path === "") return prefix + REDACTED;
    if (prefix !== "" || first.includes("@")) return prefix + redactThroughAtSign(withoutInnerCredentials(kept));
  }
  const hasAuthority = /(?:^|[^/])\/\/$/.test(prefix) || WEB_SCHEME.test(prefix) || /^[^@:]*:[^@]*@/.test(first);
  if (!hasAuthority) return prefix + withoutInnerCredentials(kept);

  const host = first.slice(first.lastIndexOf("@") + 1);
  const afterAddress = first.slice(first.startsWith("[") ? first.indexOf("]") + 1 : 0);
  if (afterAddress.includes(":")) {
    // What looks like a host and a path may be a password with an unescaped "/", "?" or "#".
    const validHost = /^(?:\[[^\]]*\]|[^:]*)(?::\d*)?$/.test(host);
    if (atSignFollows && (path === "" || !validHost)) return prefix + REDACTED;
    const innerPath = withoutInnerCredentials(path);
    if (validHost ? /[^/]@/.test(innerPath) : innerPath.includes("@")) return prefix + redactThroughAtSign(innerPath);
  } else if (path === "" && rest.endsWith(CUT_MARK) && cut === -1) return prefix + REDACTED;
  return prefix + host + withoutInnerCredentials(path);
}

/** Removes the credentials of a URL inside a path, as in `fetch://page/https://user:password@host/`. */
function withoutInnerCredentials(path: string): string {
  return path.replace(/:\/\/[^/]*@/g, "://");
}

function redactThroughAtSign(text: string): string {
  const atSign = text.lastIndexOf("@");
  return atSign === -1 ? text : REDACTED + text.slice(atSign);
}
