import { formatText } from "@audit-record/report";
import type { TrailFlags, VerdictFlags } from "../commands/trail-options.js";
import { EXIT } from "../exit.js";
import type { Invocation } from "../io.js";
import { print, printableJson } from "../output.js";
import { readTrail } from "../read-trail.js";

export interface VerifyFlags extends TrailFlags, VerdictFlags {
  json?: boolean;
  checkpoint?: string[];
  key?: string[];
  html?: string;
}

export async function runVerify(io: Invocation, sources: string[], flags: VerifyFlags): Promise<number> {
  // Both are loaded only when asked for, to keep a plain run's start-up short.
  const anchors =
    flags.checkpoint === undefined && flags.key === undefined
      ? undefined
      : await (await import("../checkpoint/anchors.js")).readAnchors(io, sources, flags);
  const page =
    flags.html === undefined
      ? undefined
      : await (await import("./report-file.js")).startReportFile(io, flags.html, sources, flags);

  const report = await readTrail(io, sources, flags, { anchors, onRecord: page?.onRecord, progress: true });
  await print(io, flags.json ? `${printableJson(JSON.stringify(report, null, 2))}\n` : formatText(report));
  await page?.write(report);
  return report.ok ? EXIT.pass : EXIT.fail;
}
