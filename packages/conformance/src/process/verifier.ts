import { mkdtempSync, rmSync } from "node:fs";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { constants, tmpdir } from "node:os";
import { join } from "node:path";
import { AuditRecordError } from "@audit-record/core";
import type { Reply, Request, Subject } from "../subject.js";
import { beforeExit, describeEnding, startChild, withDiagnostics } from "./child.js";
import { describeTimeOut, withFailureBudget, within } from "./time-limits.js";

interface VerifierOptions {
  /** The type ids that the verifier knows, in place of an adapter's `hello`. */
  extensions: readonly string[];
  timeoutMs: number;
  /** How many copies may run at once. */
  jobs: number;
}

const PLACEHOLDER = "{}";
const OUTPUT_LENGTH = 1000;
// A shell reports a command that died of a signal as 128 plus its number.
const FATAL_SIGNALS = ["SIGILL", "SIGABRT", "SIGBUS", "SIGFPE", "SIGKILL", "SIGSEGV", "SIGTERM"] as const;

/** Tests a command that takes a JSON Lines file in place of `{}`, and exits 0 to accept it. */
export function startVerifier(command: readonly string[], options: VerifierOptions): Subject {
  if (!command.some((word) => word.includes(PLACEHOLDER))) {
    throw new AuditRecordError("invalid-option", "A verifier's command needs {} where the file's name goes.");
  }
  const scratch = mkdtempSync(join(tmpdir(), "audit-record-conformance-"));
  const removeScratch = (): void => rmSync(scratch, { recursive: true, force: true });
  const forget = beforeExit(removeScratch);

  async function ask(request: Request, limitMs: number): Promise<Reply> {
    if (request.op !== "verify") return { crash: `A verifier cannot answer ${request.op}.` };
    // A directory each, with a name that says nothing of the vector.
    const directory = await mkdtemp(join(scratch, "case-"));
    const file = join(directory, "trail.jsonl");
    await writeFile(file, request.records.map((record) => `${record}\n`).join(""));
    const reply = await runOnce(withFile(command, file), limitMs);
    await rm(directory, { recursive: true, force: true });
    return reply;
  }

  return {
    hello: { name: command.join(" "), version: "", ops: ["verify"], extensions: [...options.extensions] },
    concurrency: options.jobs,
    ask: withFailureBudget(ask, options.timeoutMs),
    async close(): Promise<void> {
      removeScratch();
      forget();
    },
  };
}

/** A `{}` inside a word counts only if none stands alone, since an inline script may have braces of its own. */
function withFile(command: readonly string[], file: string): string[] {
  if (command.includes(PLACEHOLDER)) return command.map((word) => (word === PLACEHOLDER ? file : word));
  return command.map((word) => word.split(PLACEHOLDER).join(file));
}

async function runOnce(command: string[], limitMs: number): Promise<Reply> {
  const child = await startChild(command);
  let output = "";
  child.process.stdin.end();
  child.process.stdout.setEncoding("utf8").on("data", (text: string) => {
    if (output.length < OUTPUT_LENGTH) output = (output + text).slice(0, OUTPUT_LENGTH);
  });
  const ending = await within(limitMs, child.ended);
  if (!ending) {
    await child.kill();
    return { crash: withDiagnostics(describeTimeOut(limitMs), child), timedOut: true };
  }
  if (ending.status === 0) return { answer: { ok: true } };
  const signal = ending.signal ?? FATAL_SIGNALS.find((name) => ending.status === 128 + constants.signals[name]);
  if (signal) return { crash: withDiagnostics(`It ${describeEnding({ status: null, signal })}.`, child) };
  const said = child.diagnostics() || output.trim();
  return { answer: { ok: false, reason: `exit status ${ending.status}${said && `: ${said}`}` } };
}
