import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { type Member, quoted, type Range, type Syntax, SyntaxFault, type Value } from "./tree.js";

/** JSON, with the comments and trailing commas that VS Code allows. */
export const JSON_SYNTAX: Syntax = {
  name: "JSON",
  parse,
  nextComma: /(?:\s|\/\/[^\r\n]*[\r\n]|\/\*(?:[^*]|\*(?!\/))*\*\/)*,/y,
  assign: (key) => `${quoted(key)}: `,
  key: quoted,
};

function parse(text: string): Value {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (first === undefined) return root === undefined ? {} : toValue(root);
  // The parser names a fault as `CommaExpected`.
  throw new SyntaxFault(printParseErrorCode(first.error).replace(/(?<=.)[A-Z]/g, " $&"), first.offset);
}

function toValue(node: Node): Value {
  const range = rangeOf(node);
  if (node.type === "array") return { range, items: (node.children ?? []).map(toValue) };
  if (node.type !== "object") return { range, scalar: node.value };

  const properties = node.children ?? [];
  const members = new Map<string, Member>();
  let previousEnd: number | undefined;
  for (const property of properties) {
    const [key, value] = property.children as [Node, Node];
    const statement: Range = [key.offset, rangeOf(value)[1]];
    const spelling = { key: rangeOf(key), statement, previousEnd, usesCommas: true };
    members.set(key.value, { value: toValue(value), spellings: [spelling] });
    previousEnd = statement[1];
  }
  return { range, members, repeatsKey: members.size < properties.length };
}

function rangeOf({ offset, length }: Node): Range {
  return [offset, offset + length];
}
