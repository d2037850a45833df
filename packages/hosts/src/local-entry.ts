import type { Editor } from "./editor.js";
import type { ProxyCommand } from "./proxy-command.js";
import { quoted, type Value, valueAt } from "./tree.js";

/** Moves a local server's program into its arguments, behind `proxyArgs`. */
export function wrapLocal(editor: Editor, node: string, proxyArgs: readonly string[]): void {
  const leading = [...proxyArgs.map(quoted), quoted("--"), editor.sourceAt("command")];
  editor.set(["command"], quoted(node));
  if (valueAt(editor.entry, "args") === undefined) editor.addAfter(["command"], "args", "[]");
  editor.replaceFirstItems(["args"], 0, leading);
}

/**
 * Undoes {@link wrapLocal}.
 *
 * @param earlier - The entry in the backup, which tells whether an empty `args` was there.
 */
export function unwrapLocal(editor: Editor, { args, serverAt }: ProxyCommand, earlier: Value | undefined): void {
  editor.set(["command"], editor.source(valueAt(editor.entry, "args")?.items?.[serverAt + 1]));
  editor.replaceFirstItems(["args"], serverAt + 2, []);
  const isBare = args.length === serverAt + 2 && /^\[\s*\]$/.test(editor.sourceAt("args"));
  if (isBare && valueAt(earlier, "args") === undefined) editor.remove(["args"]);
}
