import { createReadStream } from "node:fs";
import { getSystemErrorMap } from "node:util";
import { AuditRecordError, type ErrorCode } from "@audit-record/core";
import { messageOf, parseJson, printable } from "@audit-record/core/internal";

/** Something wrong with a file, at the value that a JSON Pointer names. The message says how to mend it. */
export interface Mistake {
  pointer: string;
  message: string;
}

/** A JSON file that an operator wrote. */
export interface JsonFile {
  value: unknown;
  /** An error that lists the mistakes, each with its line and column. */
  errorFor(mistakes: readonly Mistake[]): Promise<AuditRecordError>;
}

const MAX_FILE_BYTES = 1 << 20;
const MAX_MISTAKES = 20;

/** Reads a JSON file that has no repeated key, or throws an error with the code that names the place. */
export async function readJsonFile(path: string, code: ErrorCode): Promise<JsonFile> {
  let text: string;
  try {
    text = await readText(createReadStream(path), MAX_FILE_BYTES);
  } catch (cause) {
    throw new AuditRecordError(code, `Cannot read ${path}: ${causeOf(cause)}.`, { cause });
  }
  const errorFor = async (mistakes: readonly Mistake[]): Promise<AuditRecordError> => {
    const lines: string[] = [];
    for (const { pointer, message } of mistakes.slice(0, MAX_MISTAKES)) {
      lines.push(printable(`${path}${await placeIn(text, pointer)}: ${pointer && `${pointer}: `}${message}`));
    }
    return new AuditRecordError(code, lines.join("\n"));
  };
  const parsed = parseJson(text);
  if (parsed.ok) return { value: parsed.value, errorFor };
  const { pointer = "", message } = parsed.finding;
  const remedy =
    parsed.finding.code === "duplicate-key"
      ? "Remove one of the two."
      : "Write one JSON object, with no comments or trailing commas.";
  throw await errorFor([{ pointer, message: `${message.replace(/ at position \d+/, "")} ${remedy}` }]);
}

/** Reads UTF-8 text, and stops with an error as soon as it passes the limit. */
export async function readText(source: AsyncIterable<Uint8Array>, maxBytes: number): Promise<string> {
  const chunks: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of source) {
    length += chunk.length;
    if (length > maxBytes) throw new Error(`it is over the limit of ${maxBytes.toLocaleString("en")} bytes`);
    chunks.push(chunk);
  }
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(Buffer.concat(chunks));
  } catch {
    throw new Error("it is not valid UTF-8. Save it as UTF-8, not as UTF-16 or in a code page");
  }
}

/** Why reading failed, in words that follow a colon. */
export function causeOf(error: unknown): string {
  const { errno, cause } = error as NodeJS.ErrnoException;
  if (cause instanceof Error) return causeOf(cause);
  return (errno && getSystemErrorMap().get(errno)?.[1]) || messageOf(error);
}

/** `:line:column` of the first syntax error, or else of the key or member that the pointer names. */
async function placeIn(text: string, pointer: string): Promise<string> {
  const { parseTree } = await import("jsonc-parser");
  const errors: import("jsonc-parser").ParseError[] = [];
  let node: import("jsonc-parser").Node | undefined;
  try {
    node = parseTree(text, errors, { disallowComments: true });
  } catch {
    // The parser is recursive, so very deep nesting exhausts the stack.
    return "";
  }
  let offset = node?.offset ?? 0;
  for (const step of pointer.split("/").slice(1)) {
    const key = step.replaceAll("~1", "/").replaceAll("~0", "~");
    const member =
      node?.type === "array"
        ? node.children?.[Number(key)]
        : node?.children?.findLast((property) => property.children?.[0]?.value === key);
    offset = member?.offset ?? offset;
    node = member?.type === "property" ? member.children?.[1] : member;
  }
  const lines = text.slice(0, errors[0]?.offset ?? offset).split(/\r\n?|\n/);
  return `:${lines.length}:${(lines.at(-1)?.length ?? 0) + 1}`;
}
