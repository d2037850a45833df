import { AuditRecordError } from "@audit-record/core";
import { Editor } from "./editor.js";
import { JSON_SYNTAX } from "./json.js";
import { TOML_SYNTAX } from "./toml.js";
import { keysAt, type Path, type Syntax, SyntaxFault, type Value, valueAt } from "./tree.js";

/** A host's configuration file, parsed. */
export interface Configuration {
  file: string;
  syntax: Syntax;
  text: string;
  servers: Server[];
  /** Whether the file has a place for servers, even an empty one. */
  hasServerList: boolean;
}

export interface Server {
  /** The server's key. */
  name: string;
  /** The project to which Claude Code's user file ties the server. */
  project: string | undefined;
  path: Path;
  entry: Value;
}

const BYTE_ORDER_MARK = "\uFEFF";

/**
 * Finds the servers in the text of a configuration.
 *
 * @throws `invalid-configuration`, with the line and the cause.
 */
export function parseConfiguration(file: string, text: string): Configuration {
  const isToml = /\.toml$/i.test(file) || (!/\.jsonc?$/i.test(file) && /^\s*[^\s{/]/.test(text));
  const syntax = isToml ? TOML_SYNTAX : JSON_SYNTAX;
  const root = parse(file, syntax, text);
  const lists = serverLists(syntax, root).filter((list) => valueAt(root, ...list) !== undefined);
  const servers = lists.flatMap((list) => {
    const { members, range } = valueAt(root, ...list) as Value;
    if (members === undefined) throw fault(file, text, range?.[0], `"${list.at(-1)}" must hold servers by name`);
    const project = list[0] === "projects" ? list[1] : undefined;
    return Array.from(members, ([name, { value }]) => ({ name, project, path: [...list, name], entry: value }));
  });
  return { file, syntax, text, servers, hasServerList: lists.length > 0 };
}

/** Lets `edit` change each server's entry, and gives the new text with what `edit` returned for each. */
export function editServers<T>(
  { file, syntax, text: original, servers }: Configuration,
  edit: (server: Server, editor: Editor) => T,
): { text: string; results: T[] } {
  let text = withoutMark(original);
  const results = new Map<Server, T>();
  // A JSON entry is edited apart from its file, which in Claude Code can be many megabytes. The last entry goes first,
  // so that the places of the others stay true.
  const startOf = ({ entry }: Server): number => entry.range?.[0] ?? 0;
  for (const server of servers.toSorted((a, b) => startOf(b) - startOf(a))) {
    const range = syntax === JSON_SYNTAX ? server.entry.range : undefined;
    const [start, end] = range ?? [0, text.length];
    const editor = new Editor(syntax, text.slice(start, end), range ? [] : server.path);
    results.set(server, edit(server, editor));
    text = text.slice(0, start) + editor.text + text.slice(end);
  }
  if (original.startsWith(BYTE_ORDER_MARK)) text = BYTE_ORDER_MARK + text;
  // No fault of an edit may reach the disk as a file that its host cannot read.
  if (text !== original) parse(`${file} as it would be changed`, syntax, text);
  return { text, results: servers.map((server) => results.get(server) as T) };
}

function serverLists(syntax: Syntax, root: Value): Path[] {
  if (syntax === TOML_SYNTAX) return [["mcp_servers"]];
  const ofProjects = keysAt(root, "projects").map((project) => ["projects", project, "mcpServers"]);
  // VS Code's settings.json has its servers under "mcp", and a .code-workspace file has those settings.
  return [["mcpServers"], ["servers"], ["mcp", "servers"], ["settings", "mcp", "servers"], ...ofProjects];
}

function parse(file: string, syntax: Syntax, text: string): Value {
  try {
    return syntax.parse(withoutMark(text));
  } catch (error) {
    if (error instanceof RangeError) throw fault(file, text, undefined, "its values are nested too deeply");
    if (!(error instanceof SyntaxFault)) throw error;
    throw fault(file, text, error.offset, `not valid ${syntax.name}: ${error.message.toLowerCase()}`);
  }
}

function fault(file: string, text: string, offset: number | undefined, cause: string): AuditRecordError {
  const lines = withoutMark(text).slice(0, offset).split("\n");
  const place = offset === undefined ? "" : `, line ${lines.length}, column ${(lines.at(-1) as string).length + 1}`;
  return new AuditRecordError("invalid-configuration", `${file}${place}: ${cause}.`);
}

function withoutMark(text: string): string {
  return text.startsWith(BYTE_ORDER_MARK) ? text.slice(1) : text;
}
