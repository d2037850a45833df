import { isUtf8 } from "node:buffer";
import { decodeJson, quote } from "@audit-record/core/internal";
import { asciiJson } from "../ascii-json.js";
import type { AdapterRequest } from "../generated/adapter-request.js";
import { type Child, describeEnding } from "./child.js";
import { describeTimeOut, within } from "./time-limits.js";

/** One line of JSON, or why none came. */
export type Heard = { value: unknown; line: string } | { problem: string; timedOut?: boolean };

const MAX_ANSWER_BYTES = 16 * 2 ** 20;
const LF = 0x0a;

/** Gives a function that writes a line to the child and waits for one back. After a problem, discard the child. */
export function converse(child: Child): (request: AdapterRequest, limitMs: number) => Promise<Heard> {
  let chunks: Buffer[] = [];
  let size = 0;
  let gone: Heard | undefined;
  let deliver: ((heard: Heard) => void) | undefined;

  child.process.stdout.on("data", (chunk: Buffer) => {
    size += chunk.length;
    if (size > MAX_ANSWER_BYTES) {
      gone ??= { problem: `It flooded its output: over ${MAX_ANSWER_BYTES / 2 ** 20} MiB in one answer.` };
      child.process.stdout.destroy();
      deliver?.(gone);
    } else if (chunks.length > 0 || chunk.toString("latin1").trim() !== "") {
      chunks.push(chunk);
      if (chunk.includes(LF)) deliverLine();
    }
  });
  void child.ended.then((ending) => {
    gone ??= { problem: `It ${describeEnding(ending)} without answering.` };
    deliver?.(gone);
  });

  function deliverLine(): void {
    if (!deliver) return;
    const bytes = Buffer.concat(chunks);
    // A line break before the answer does not end it.
    if (!/\S[^\n]*\n/.test(bytes.subarray(0, bytes.lastIndexOf(LF) + 1).toString("latin1"))) return;
    chunks = [];
    size = 0;
    deliver(readLine(bytes));
  }

  return async (request: AdapterRequest, limitMs: number): Promise<Heard> => {
    if (gone) return gone;
    if (chunks.length > 0) return { problem: `It wrote ${quote(Buffer.concat(chunks).toString())} unasked.` };
    const heard = new Promise<Heard>((resolve) => {
      deliver = (result: Heard): void => {
        deliver = undefined;
        resolve(result);
      };
    });
    child.process.stdin.write(`${asciiJson(request)}\n`);
    const hint = "Each answer must end in a newline, and be flushed.";
    return (await within(limitMs, heard)) ?? { problem: `${describeTimeOut(limitMs)} ${hint}`, timedOut: true };
  };
}

function readLine(bytes: Buffer): Heard {
  if (!isUtf8(bytes)) return { problem: "Its answer is not UTF-8." };
  // trim() also takes off a byte order mark and a carriage return.
  const [line = "", extra] = bytes.toString().trim().split("\n", 2);
  try {
    const value = decodeJson(line);
    return extra === undefined ? { value, line } : { problem: "It answered one request with more than one line." };
  } catch {
    return { problem: `It printed ${quote(line)}, which is not JSON. Logs belong on standard error.` };
  }
}
