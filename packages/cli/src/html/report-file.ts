import type { Report, SeenRecord } from "@audit-record/chain";
import type { Invocation } from "../io.js";
import { checkOutputFile, writeOutputFile } from "../output-file.js";
import type { VerifyFlags } from "../verify/run.js";
import { commandLine } from "./command-line.js";
import { reportPage } from "./page.js";
import { Summary } from "./summary.js";

declare const PACKAGE_VERSION: string;

/** A page that is told of each record, and written once the verdict is in. */
interface ReportFile {
  onRecord(seen: SeenRecord): void;
  write(report: Report): Promise<void>;
}

/** Prepares `verify --html`, and refuses at once a file that cannot or must not be written. */
export async function startReportFile(
  io: Invocation,
  file: string,
  sources: string[],
  flags: VerifyFlags,
): Promise<ReportFile> {
  const { manifest, checkpoint = [], registry = [], head, after, allowSegments = false } = flags;
  await checkOutputFile(io, "--html", file, [...sources, manifest, ...checkpoint, ...registry]);
  const summary = new Summary(head);
  return {
    onRecord: (seen) => summary.add(seen),
    async write(report) {
      const page = reportPage(report, summary, {
        command: await commandLine(io.argv),
        version: PACKAGE_VERSION,
        checkpoint: checkpoint.length > 0,
        head: head !== undefined,
        after: after !== undefined,
        allowSegments,
      });
      await writeOutputFile(file, page);
    },
  };
}
