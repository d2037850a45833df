import { resolve } from "node:path";
import type { Report } from "@audit-record/chain";
import type { FindingCode } from "@audit-record/core";
import { csvFormat, jsonlFormat } from "@audit-record/report/internal";
import type { Invocation } from "../io.js";
import { checkOutputFile, streamOutputFile, writeOutputFile } from "../output-file.js";
import { defaultStore } from "../proxy/default-store.js";
import { say } from "../say.js";
import { printRecords, type ReadingFlags } from "./print-records.js";

/** The options of `export`. */
interface ExportFlags extends ReadingFlags {
  format: "jsonl" | "csv";
  out?: string;
  manifestOut?: string;
}

/** These errors depend on the manifest or on the kind of store, and an export's records carry neither. */
const ERRORS_OF_THE_SOURCE: readonly FindingCode[] = ["not-normalized", "unprotected-field", "invalid-manifest"];

/** Writes a trail as JSON Lines or CSV, to standard output or to a file. */
export async function exportTrail(io: Invocation, sources: string[], flags: ExportFlags): Promise<number> {
  const { out, manifestOut, manifest, registry = [] } = flags;
  const inputs = [...(sources.length > 0 ? sources : [defaultStore(io)]), manifest, ...registry];
  if (manifestOut !== undefined) await checkOutputFile(io, "--manifest-out", manifestOut, inputs, "a manifest");
  if (out === undefined) return exportRecords(io, sources, flags);

  await checkOutputFile(io, "--out", out, inputs);
  if (manifestOut !== undefined && resolve(manifestOut) === resolve(out)) {
    throw new Error(`--out and --manifest-out are both ${out}. Choose two names.`);
  }
  return streamOutputFile(out, (write) => exportRecords(io, sources, flags, write));
}

async function exportRecords(
  io: Invocation,
  sources: string[],
  flags: ExportFlags,
  write?: (text: string) => Promise<void>,
): Promise<number> {
  const { format, manifestOut } = flags;
  const { status, report, filtered } = await printRecords(io, sources, flags, {
    write,
    async start({ extensions, manifest }) {
      if (manifestOut !== undefined) {
        if (manifest === undefined)
          throw new Error(`There is no manifest to write to ${manifestOut}: the trail has none.`);
        await writeOutputFile(manifestOut, manifest.text);
      }
      return format === "csv" ? csvFormat(extensions) : jsonlFormat(write === undefined && io.stdout.isTTY === true);
    },
  });
  if (report !== undefined && format === "jsonl") {
    for (const line of verificationAdvice(report, flags, filtered)) say(io, line);
  }
  return status;
}

/** The ways in which verifying the export will differ from verifying the trail, a line each. */
function verificationAdvice({ algorithm, findings }: Report, flags: ExportFlags, filtered: boolean): string[] {
  if (filtered)
    return ["A filtered export is not a chain, and in general will not verify. To prove one record, use `prove`."];
  const advice: string[] = [];
  if (algorithm !== "sha-256" && flags.manifestOut === undefined && flags.manifest === undefined) {
    advice.push(`The trail is hashed with ${algorithm}, so the export needs its manifest: add --manifest-out FILE.`);
  }
  for (const code of ERRORS_OF_THE_SOURCE) {
    if (!findings.some((found) => found.code === code && found.severity === "error")) continue;
    advice.push(`Warning: without the trail's manifest, the export will not fail on ${code}. Keep the original.`);
  }
  return advice;
}
