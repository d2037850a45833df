import { type AST, ParseError, parseTOML } from "toml-eslint-parser";
import { type Member, quoted, type Spelling, type Syntax, SyntaxFault, type Value } from "./tree.js";

/** TOML 1.1, which also reads every file of TOML 1.0. What is written is TOML 1.0. */
export const TOML_SYNTAX: Syntax = {
  name: "TOML",
  parse,
  nextComma: /(?:\s|#[^\n]*\n)*,/y,
  assign: (name) => `${key(name)} = `,
  key,
};

function parse(text: string): Value {
  try {
    const root: Value = { members: new Map() };
    addStatements(root, parseTOML(text, { tomlVersion: "1.1" }).body[0].body, false);
    return root;
  } catch (error) {
    throw error instanceof ParseError ? new SyntaxFault(error.message, error.index) : error;
  }
}

function key(name: string, like = ""): string {
  if (like.startsWith("'") && !name.includes("'")) return `'${name}'`;
  return /^[\w-]+$/.test(name) && !like.startsWith('"') ? name : quoted(name);
}

function addStatements(table: Value, nodes: (AST.TOMLKeyValue | AST.TOMLTable)[], usesCommas: boolean): void {
  let previousEnd: number | undefined;
  for (const node of nodes) {
    if (node.type === "TOMLKeyValue") {
      define(table, node.key, { statement: node.range, previousEnd, usesCommas }).value = toValue(node.value);
      previousEnd = node.range[1];
    } else {
      const headerEnd = node.body.length === 0 ? node.range[1] : closingBracketOf(node);
      const member = define(table, node.key, {
        statement: [node.range[0], headerEnd],
        previousEnd: undefined,
        usesCommas,
      });
      // No host keeps its servers in an array of tables, so the content of one is not needed.
      if (node.kind === "array") member.value = { items: [] };
      else addStatements(member.value, node.body, false);
    }
  }
}

/** Makes the tables that a dotted key passes through, and notes at each that this statement spells its key. */
function define(table: Value, { keys }: AST.TOMLKey, place: Omit<Spelling, "key">): Member {
  let member: Member = { value: table, spellings: [] };
  for (const part of keys) {
    const name = part.type === "TOMLBare" ? part.name : part.value;
    const siblings = member.value.members;
    member = siblings?.get(name) ?? { value: { members: new Map() }, spellings: [] };
    member.spellings.push({ ...place, key: part.range });
    siblings?.set(name, member);
  }
  return member;
}

function closingBracketOf(table: AST.TOMLTable): number {
  const bracket = table.parent.parent.tokens.find(({ range }) => range[0] >= table.key.range[1]);
  return (bracket ?? table.key).range[1];
}

function toValue(node: AST.TOMLContentNode): Value {
  if (node.type === "TOMLValue") return { range: node.range, scalar: node.value };
  if (node.type === "TOMLArray") return { range: node.range, items: node.elements.map(toValue) };
  const table: Value = { range: node.range, members: new Map() };
  addStatements(table, node.body, true);
  return table;
}
