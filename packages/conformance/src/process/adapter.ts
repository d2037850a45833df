import { AuditRecordError } from "@audit-record/core";
import { messageOf, quote } from "@audit-record/core/internal";
import type { Answer } from "../generated/adapter-answer.js";
import type { Hello } from "../generated/adapter-hello.js";
import { validateAnswer } from "../generated/validate-adapter-answer.js";
import { validateHello } from "../generated/validate-adapter-hello.js";
import { complaintOf, type Reply, type Request, type Subject } from "../subject.js";
import { type Child, startChild, withDiagnostics } from "./child.js";
import { converse, type Heard } from "./conversation.js";
import { withFailureBudget, within } from "./time-limits.js";

interface Running {
  child: Child;
  hello: Hello;
  say: ReturnType<typeof converse>;
}

const START_MS = 10_000;
const EXIT_GRACE_MS = 1000;
// CI machines run on UTC, where a recorder that labels its local time "Z" would pass.
const FAR_FROM_UTC = "Asia/Kathmandu";

/** Starts a command that speaks the adapter protocol, and starts it again whenever it misbehaves. */
export async function startAdapter(command: readonly string[], timeoutMs: number): Promise<Subject> {
  let running: Running | undefined = await startAndSayHello(command, timeoutMs);
  let lost: Reply | undefined;

  async function ask(request: Request, limitMs: number): Promise<Reply> {
    if (lost) return lost;
    try {
      running ??= await startAndSayHello(command, timeoutMs);
    } catch (error) {
      lost = { crash: `It could not be restarted. ${messageOf(error)}` };
      return lost;
    }
    const { child, say } = running;
    const heard = await say(request, limitMs);
    if ("value" in heard && validateAnswer(heard.value)) return { answer: heard.value as Answer };
    running = undefined;
    return { crash: await killAndExplain(child, heard, validateAnswer), timedOut: "timedOut" in heard };
  }

  return {
    hello: running.hello,
    concurrency: 1,
    ask: withFailureBudget(ask, timeoutMs),
    async close(): Promise<void> {
      if (!running) return;
      running.child.endInput();
      await within(EXIT_GRACE_MS, running.child.ended);
      await running.child.kill();
    },
  };
}

async function startAndSayHello(command: readonly string[], timeoutMs: number): Promise<Running> {
  const child = await startChild(command, { ...process.env, TZ: FAR_FROM_UTC });
  const say = converse(child);
  const heard = await say({ op: "hello", protocol: 1 }, Math.max(timeoutMs, START_MS));
  if ("value" in heard && validateHello(heard.value)) return { child, say, hello: heard.value as Hello };
  const problem = await killAndExplain(child, heard, validateHello);
  throw new AuditRecordError("no-hello", `The adapter ${quote(command.join(" "))} did not answer hello. ${problem}`);
}

async function killAndExplain(
  child: Child,
  heard: Heard,
  validator: Parameters<typeof complaintOf>[0],
): Promise<string> {
  const problem =
    "problem" in heard
      ? heard.problem
      : `It printed ${quote(heard.line)}, which is no answer: ${complaintOf(validator)}.`;
  await child.kill();
  return withDiagnostics(problem, child);
}
