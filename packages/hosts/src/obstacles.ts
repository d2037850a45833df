import { existsSync } from "node:fs";
import { messageOf } from "@audit-record/core/internal";
import { parseUpstream } from "@audit-record/mcp/internal";
import { keysAt, type Syntax, stringAt, type Value, valueAt } from "./tree.js";

/** Why a server cannot be wrapped. */
export interface Obstacle {
  code:
    | "invalid"
    | "other-transport"
    | "sign-in"
    | "may-sign-in"
    | "secret-in-url"
    | "runs-elsewhere"
    | "shell-command";
  /** A clause that begins in lower case, and quotes no value of the entry. */
  reason: string;
}

type Header = [name: string, value: string];

/** The keys that hold a remote server's address: Windsurf has `serverUrl`, and Gemini CLI has `httpUrl`. */
const URL_KEYS = ["url", "serverUrl", "httpUrl"];
const SIGN_IN_KEYS = ["oauth", "auth", "authProviderType", "oauth_resource", "oauthClientId", "scopes"];
const HELPER_KEYS = ["headersHelper", "http_headers_helper"];
const LOCAL_TYPE = /^(?:stdio|local)$/;
const REMOTE_TYPE = /^(?:http|streamable[-_]?http)$/i;
const HOST_VARIABLE = /\$\{[^}]*\}/g;
const HEADER_NAME = /^[\w-]+$/;
const NO_CREDENTIAL = /^(?:accept|content-type|user-agent|mcp-protocol-version)$/i;
const THIS_MACHINE = /^https?:\/\/(?:localhost|127(?:\.\d+){3}|\[::1\])(?:[:/]|$)/i;

/** Says why the proxy cannot stand in front of a server without breaking it or exposing a secret. */
export function obstacleTo(entry: Value, syntax: Syntax): Obstacle | undefined {
  if (entry.members === undefined) return invalid("its entry is not an object");
  if (entry.repeatsKey) return invalid("its entry has a key twice");
  const addresses = ["command", ...URL_KEYS].filter((key) => valueAt(entry, key) !== undefined);
  const [key] = addresses;
  if (key === undefined) return invalid("it has neither a command nor a URL");
  if (addresses.length > 1) return invalid(`it has both "${key}" and "${addresses[1]}"`);
  const address = stringAt(entry, key);
  if (!address?.trim()) return invalid(`its "${key}" is empty or no string`);

  const type = stringAt(entry, "type") ?? stringAt(entry, "transport");
  if (type === "sse") return legacySse();
  if (type !== undefined && !(key === "command" ? LOCAL_TYPE : REMOTE_TYPE).test(type)) {
    return {
      code: "other-transport",
      reason: "its type is neither stdio with a command nor Streamable HTTP with a URL",
    };
  }
  return key === "command" ? obstacleToLocal(entry, address) : obstacleToRemote(entry, address, syntax);
}

/** The key that holds a remote server's address, or undefined for a local server. */
export function urlKeyOf(entry: Value | undefined): string | undefined {
  return URL_KEYS.find((key) => valueAt(entry, key) !== undefined);
}

/** The key that holds the headers whose values are written in the file. */
export function headersKeyOf(syntax: Syntax): string {
  return syntax.name === "TOML" ? "http_headers" : "headers";
}

function obstacleToLocal(entry: Value, command: string): Obstacle | undefined {
  const args = valueAt(entry, "args");
  if (args !== undefined && args.items === undefined) return invalid('its "args" is not a list');
  if (valueAt(entry, "sandboxEnabled")?.scalar === true) {
    return {
      code: "runs-elsewhere",
      reason: "it runs in the host's sandbox, where the proxy could not write the trail",
    };
  }
  if ((stringAt(entry, "environment_id") ?? stringAt(entry, "experimental_environment") ?? "local") !== "local") {
    return { code: "runs-elsewhere", reason: "the host starts it on another machine" };
  }
  // A space may also be part of a path, as in "C:\Program Files\nodejs\node.exe".
  const hasWords = /^[^\s/\\]+\s|\s[-/]|\s[^/\\]+$/.test(command.replace(HOST_VARIABLE, "x"));
  if (hasWords && !existsSync(command)) {
    return { code: "shell-command", reason: 'its "command" seems to hold arguments too; move them to "args"' };
  }
  return undefined;
}

function obstacleToRemote(entry: Value, address: string, syntax: Syntax): Obstacle | undefined {
  const url = address.replace(HOST_VARIABLE, (variable) => /:-(.*)\}/.exec(variable)?.[1] ?? "0");
  if (!/^https?:\/\/|^\$\{/i.test(address)) {
    return { code: "other-transport", reason: "its URL begins with neither http:// nor https://" };
  }
  if (/\/sse\/?(?:[?#]|$)/.test(url)) return legacySse();
  if (/^[^/]*\/\/[^/]*@|[?#;]/.test(url)) {
    const reason = "its URL has a password or parameters, which every user could read in the list of processes";
    return { code: "secret-in-url", reason: `${reason}; move any secret to a header` };
  }
  if (SIGN_IN_KEYS.some((key) => valueAt(entry, key) !== undefined)) {
    return { code: "sign-in", reason: "the host signs in to it with OAuth, which the proxy cannot do" };
  }
  if (HELPER_KEYS.some((key) => valueAt(entry, key) !== undefined)) {
    return { code: "sign-in", reason: "the host runs a program for its headers, and the proxy sends only fixed ones" };
  }
  const tables = [headersKeyOf(syntax), "env_http_headers"];
  const odd = [...tables, "env"].find((key) => !isTableOfStrings(valueAt(entry, key)));
  if (odd !== undefined) return invalid(`its "${odd}" must give each name one string`);
  const headers = tables.flatMap((key) =>
    keysAt(entry, key).map((name): Header => [name, (stringAt(entry, key, name) as string).trim()]),
  );
  if (stringAt(entry, "bearer_token_env_var")) headers.push(["Authorization", "Bearer"]);
  const refusal = refusalOf(headers);
  if (refusal !== undefined) return invalid(refusal);
  const stray = ["args", "env_vars", "bearer_token"].find((key) => valueAt(entry, key) !== undefined);
  if (stray !== undefined) return invalid(`it has "${stray}" beside a URL`);
  if (headers.every(([name]) => NO_CREDENTIAL.test(name)) && !THIS_MACHINE.test(url)) {
    return { code: "may-sign-in", reason: "it has no credentials here, so the host may sign in to it with OAuth" };
  }
  return undefined;
}

/** Says why the proxy would refuse to start with these headers. */
function refusalOf(headers: readonly Header[]): string | undefined {
  if (!headers.every(([name]) => HEADER_NAME.test(name)))
    return "a header's name has more than letters, digits, - and _";
  if (headers.some(([, value]) => value === "")) return "one of its headers is empty";
  try {
    // The entry's own URL may hold a variable that only the host can expand.
    parseUpstream("http://localhost", headers);
    return undefined;
  } catch (error) {
    return `the proxy would refuse its headers (${messageOf(error)})`;
  }
}

function isTableOfStrings(table: Value | undefined): boolean {
  if (table === undefined) return true;
  if (table.members === undefined || table.repeatsKey) return false;
  return keysAt(table).every((key) => stringAt(table, key) !== undefined);
}

function invalid(reason: string): Obstacle {
  return { code: "invalid", reason };
}

function legacySse(): Obstacle {
  return { code: "other-transport", reason: "it uses the legacy SSE transport, which the proxy does not speak" };
}
