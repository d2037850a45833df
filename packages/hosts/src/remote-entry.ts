// A remote server becomes a local one that runs the bridge. Its headers become environment variables where they stand,
// so no value moves into the arguments, and the host goes on expanding its own variables in them:
//
//   "type": "http",                           "type": "stdio",
//   "url": "https://crm.example/mcp",         "command": NODE,
//                                             "args": […, "--url", "https://crm.example/mcp",
//                                                      "--header-env", "X-Key=AUDIT_RECORD_HEADER_X_KEY"],
//   "headers": { "X-Key": "${input:key}" }    "env": { "AUDIT_RECORD_HEADER_X_KEY": "${input:key}" }
//
// Codex can also name variables of its own environment for headers. Those are passed on through `env_vars`.
import type { Editor } from "./editor.js";
import { headersKeyOf, urlKeyOf } from "./obstacles.js";
import { type ProxyCommand, valuesOf } from "./proxy-command.js";
import { keysAt, quoted, stringAt, type Value, valueAt } from "./tree.js";

type Pair = readonly [name: string, value: string];

const TYPE_KEYS = ["type", "transport"];
const BEARER = "bearer_token_env_var";
const INHERITED_HEADERS = "env_http_headers";

/** Turns a remote server's entry into one that runs `node` with `proxyArgs`, the URL and the headers. */
export function wrapRemote(editor: Editor, node: string, proxyArgs: readonly string[]): void {
  const urlKey = urlKeyOf(editor.entry) as string;
  const url = editor.sourceAt(urlKey);
  editor.rename([urlKey], "command");
  editor.set(["command"], quoted(node));
  for (const key of TYPE_KEYS) if (stringAt(editor.entry, key)) editor.set([key], quoted("stdio"));
  const headerArgs = [...headersToEnv(editor), ...inheritedHeadersToEnvVars(editor)];
  const args = [...proxyArgs.map(quoted), quoted("--url"), url, ...headerArgs.map(quoted)];
  editor.addAfter(["command"], "args", `[${args.join(", ")}]`);
}

/**
 * Undoes {@link wrapRemote}, or says why it cannot.
 *
 * @param earlier - The entry in the backup, which tells how this host spells the type and the key of the URL.
 */
export function unwrapRemote(
  editor: Editor,
  { options, serverAt }: ProxyCommand,
  earlier: Value | undefined,
  file: string,
): string | undefined {
  const headers = valuesOf(options, "--header-env").map(splitAtEquals);
  const written = headers.filter(([, variable]) => valueAt(editor.entry, "env", variable) !== undefined);
  const inherited = headers.filter((header) => !written.includes(header));
  const [bearer] = valuesOf(options, "--bearer-env");
  const isToml = editor.syntax.name === "TOML";
  const isBearerInherited = bearer === undefined || (isToml && valueAt(editor.entry, "env", bearer) === undefined);
  const sharesVariable = new Set(written.map(([, variable]) => variable)).size < written.length;
  if (!isBearerInherited || sharesVariable || (!isToml && inherited.length > 0)) {
    return "a header was added to its command in a way that the host's own form cannot express";
  }

  const url = editor.source(valueAt(editor.entry, "args")?.items?.[serverAt + 1]);
  const urlKey = urlKeyOf(earlier) ?? usualUrlKey(file);
  editor.remove(["args"]);
  editor.set(["command"], url);
  envToHeaders(editor, written);
  if (isToml) envVarsToInheritedHeaders(editor, inherited, bearer);
  editor.rename(["command"], urlKey);
  for (const key of TYPE_KEYS) {
    const type = urlKeyOf(earlier) && stringAt(earlier, key);
    if (stringAt(editor.entry, key)) editor.set([key], quoted(type ?? "http"));
  }
  return undefined;
}

function headersToEnv(editor: Editor): string[] {
  const headersKey = headersKeyOf(editor.syntax);
  const names = keysAt(editor.entry, headersKey);
  if (names.length === 0) {
    // Codex refuses even an empty table of headers beside a command.
    if (editor.syntax.name === "TOML") editor.remove([headersKey]);
    return [];
  }
  const others = keysAt(editor.entry, "env").map((name): Pair => [name, editor.sourceAt("env", name)]);
  const taken = new Set(others.map(([name]) => name));
  editor.remove(["env"]);
  editor.rename([headersKey], "env");
  for (const [name, source] of others.toReversed()) editor.addAfter(["env", names.at(-1) as string], name, source);
  return names.flatMap((name) => {
    let variable = `AUDIT_RECORD_HEADER_${name.toUpperCase().replace(/\W/g, "_")}`;
    while (taken.has(variable)) variable += "_";
    taken.add(variable);
    editor.rename(["env", name], variable);
    return ["--header-env", `${name}=${variable}`];
  });
}

/** Any other variable must not become a header. It stays in `env`, except in Codex, which refuses that beside a URL. */
function envToHeaders(editor: Editor, headers: readonly Pair[]): void {
  const isToml = editor.syntax.name === "TOML";
  if (headers.length === 0) {
    if (isToml) editor.remove(["env"]);
    return;
  }
  const others = keysAt(editor.entry, "env")
    .filter((name) => !headers.some(([, variable]) => variable === name))
    .map((name): Pair => [name, editor.sourceAt("env", name)]);
  for (const [name] of others) editor.remove(["env", name]);
  for (const [name, variable] of headers) editor.rename(["env", variable], name);
  editor.rename(["env"], headersKeyOf(editor.syntax));
  if (others.length > 0 && !isToml) editor.addAfter(["command"], "env", inlineTable(editor, others));
}

function inheritedHeadersToEnvVars(editor: Editor): string[] {
  const { entry } = editor;
  const bearer = stringAt(entry, BEARER);
  const headers = keysAt(entry, INHERITED_HEADERS).map(
    (name): Pair => [name, stringAt(entry, INHERITED_HEADERS, name) as string],
  );
  const variables = new Set([...(bearer ? [bearer] : []), ...headers.map(([, variable]) => variable)]);
  const list = `[${Array.from(variables, quoted).join(", ")}]`;
  editor.remove([INHERITED_HEADERS]);
  if (bearer) {
    editor.set([BEARER], list);
    editor.rename([BEARER], "env_vars");
  } else {
    editor.remove([BEARER]);
    if (headers.length > 0) editor.addAfter(["command"], "env_vars", list);
  }
  return [...headers.flatMap((pair) => ["--header-env", pair.join("=")]), ...(bearer ? ["--bearer-env", bearer] : [])];
}

function envVarsToInheritedHeaders(editor: Editor, headers: readonly Pair[], bearer: string | undefined): void {
  if (bearer === undefined) {
    editor.remove(["env_vars"]);
  } else if (valueAt(editor.entry, "env_vars") === undefined) {
    editor.addAfter(["command"], BEARER, quoted(bearer));
  } else {
    editor.set(["env_vars"], quoted(bearer));
    editor.rename(["env_vars"], BEARER);
  }
  if (headers.length === 0) return;
  const table = inlineTable(
    editor,
    headers.map(([name, variable]) => [name, quoted(variable)]),
  );
  editor.addAfter([bearer === undefined ? "command" : BEARER], INHERITED_HEADERS, table);
}

function inlineTable({ syntax }: Editor, members: readonly Pair[]): string {
  return `{ ${members.map(([name, source]) => syntax.assign(name) + source).join(", ")} }`;
}

function splitAtEquals(text: string): Pair {
  const [name = "", ...rest] = text.split("=");
  return [name, rest.join("=")];
}

function usualUrlKey(file: string): string {
  if (file.endsWith("mcp_config.json")) return "serverUrl";
  return /\.gemini[/\\]settings\.json$/.test(file) ? "httpUrl" : "url";
}
