import type { TrailFlags, VerdictFlags } from "../commands/trail-options.js";
import { EXIT } from "../exit.js";
import { print, printableJson } from "../output.js";
import { readTrail } from "../read-trail.js";
import { formatReport } from "./text-report.js";

export interface VerifyFlags extends TrailFlags, VerdictFlags {
  json?: boolean;
}

export async function runVerify(sources: string[], flags: VerifyFlags): Promise<void> {
  const report = await readTrail(sources, flags, { progress: true });
  process.exitCode = report.ok ? EXIT.pass : EXIT.fail;
  await print(flags.json ? `${printableJson(JSON.stringify(report, null, 2))}\n` : formatReport(report, flags));
}
