import { randomInt } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { type ConformanceReport, loadVectors } from "@audit-record/conformance";
import {
  assumedTypes,
  compareAtRandom,
  requireTestableOperations,
  requireWorkingVerifier,
  runVectors,
  type Subject,
  startAdapter,
  startVerifier,
  summarise,
} from "@audit-record/conformance/internal";
import type { Extension } from "@audit-record/core";
import { messageOf, quote } from "@audit-record/core/internal";
import { EXIT } from "../exit.js";
import { loadExtensions } from "../extensions.js";
import type { Invocation } from "../io.js";
import { print, printableJson } from "../output.js";
import { failureList, readExpectedFailures } from "./expected-failures.js";
import { junitReport } from "./junit.js";
import { markdownReport } from "./markdown.js";
import { textReport } from "./text-report.js";

interface ConformanceFlags {
  verifier?: boolean;
  extension?: string[];
  strict?: boolean;
  requireComplete?: boolean;
  verbose?: boolean;
  only?: string[];
  expectedFailures?: string;
  saveFailures?: string;
  registry?: string[];
  random?: number;
  seed?: string;
  json?: boolean;
  junit?: string;
  markdown?: string;
  timeout: number;
  jobs?: number;
}

export async function runConformance(io: Invocation, command: string[], flags: ConformanceFlags): Promise<number> {
  refuseIdleFlags(flags);
  const durations = new Map<string, number>();
  const report = await testCommand(io, command, flags, durations);
  await print(io, flags.json ? `${printableJson(JSON.stringify(report, null, 2))}\n` : textReport(report, flags));
  await save(flags.junit, (each) => junitReport(each, durations), report);
  await save(flags.markdown, markdownReport, report);
  await save(flags.saveFailures, failureList, report);
  return report.ok ? EXIT.pass : EXIT.fail;
}

function refuseIdleFlags({ verifier, extension, jobs, random, seed }: ConformanceFlags): void {
  if (extension && !verifier)
    throw new Error("--extension needs --verifier. An adapter lists its extensions in hello.");
  if (jobs && !verifier) throw new Error("--jobs needs --verifier. An adapter is asked one thing at a time.");
  if (seed !== undefined && !random) throw new Error("--seed needs --random.");
}

async function testCommand(
  io: Invocation,
  command: string[],
  flags: ConformanceFlags,
  durations: Map<string, number>,
): Promise<ConformanceReport> {
  const { only, random, strict, requireComplete } = flags;
  const extensions = await loadExtensions(flags.registry);
  const suite = loadVectors({ extensions });
  const vectors = only ? loadVectors({ extensions, only }) : suite;
  const expectedFailures =
    flags.expectedFailures === undefined ? [] : await readExpectedFailures(flags.expectedFailures, suite);
  const onProgress = (done: number, total: number): void => {
    if (done % 20 === 0) drawStatus(io, `Testing: ${done} of ${total}`);
  };
  const subject = await start(command, flags, extensions);
  try {
    requireTestableOperations(subject.hello, suite);
    if (flags.verifier) await requireWorkingVerifier(subject, suite);
    const options = { extensions, onProgress, durations, strict };
    if (random === undefined) {
      const results = await runVectors(subject, vectors, options);
      return await summarise(subject.hello, results, { ...options, whole: !only, requireComplete, expectedFailures });
    }
    const seed = flags.seed ?? String(randomInt(1e9));
    const results = await compareAtRandom(subject, { ...options, count: random, seed });
    return { ...(await summarise(subject.hello, results, { ...options, whole: false })), seed };
  } finally {
    drawStatus(io, "");
    await subject.close();
  }
}

async function start(command: string[], flags: ConformanceFlags, extensions: Extension[]): Promise<Subject> {
  const timeoutMs = flags.timeout * 1000;
  if (!flags.verifier) return startAdapter(command, timeoutMs);
  const known = extensions.map(({ type }) => type);
  const unknown = flags.extension?.find((type) => !known.includes(type));
  if (unknown !== undefined) {
    throw new Error(
      `There are no vectors for ${quote(unknown)}. Give its entry with --registry. Known: ${known.join(", ")}.`,
    );
  }
  const jobs = flags.jobs ?? Math.min(availableParallelism(), 8);
  return startVerifier(command, { extensions: flags.extension ?? assumedTypes(extensions), timeoutMs, jobs });
}

function drawStatus(io: Invocation, text: string): void {
  if (io.stderr.isTTY) io.stderr.write(`\r\u001b[K${text}`);
}

async function save(
  file: string | undefined,
  format: (report: ConformanceReport) => string,
  report: ConformanceReport,
): Promise<void> {
  if (file === undefined) return;
  await writeFile(file, format(report)).catch((error: unknown) => {
    throw new Error(`Cannot write ${file}: ${messageOf(error)}`);
  });
}
