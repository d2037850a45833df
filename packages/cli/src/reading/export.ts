import type { TrailFlags, VerdictFlags } from "../commands/trail-options.js";
import type { Invocation } from "../io.js";
import { checkOutputFile, writeOutputFile } from "../output-file.js";
import { say } from "../say.js";
import { csvFormat } from "./csv.js";
import { type FilterFlags, RecordFilter } from "./filter.js";
import { jsonlFormat } from "./jsonl.js";
import { printRecords } from "./print-records.js";

/** The options of `export`. */
interface ExportFlags extends TrailFlags, VerdictFlags, FilterFlags {
  format: "jsonl" | "csv";
  manifestOut?: string;
}

/** Prints a trail as JSON Lines or CSV. */
export async function exportTrail(io: Invocation, sources: string[], flags: ExportFlags): Promise<number> {
  const { format, manifestOut } = flags;
  const filter = new RecordFilter(flags);
  if (manifestOut !== undefined)
    await checkOutputFile(io, "--manifest-out", manifestOut, [...sources, flags.manifest], "a manifest");

  const { status, report } = await printRecords(io, sources, flags, {
    filter,
    async start({ extensions, manifest }) {
      if (manifestOut !== undefined) {
        if (manifest === undefined)
          throw new Error(`There is no manifest to write to ${manifestOut}: the trail has none.`);
        await writeOutputFile(manifestOut, manifest.text);
      }
      return format === "csv" ? csvFormat(extensions) : jsonlFormat(io.stdout.isTTY === true);
    },
  });
  if (report === undefined || format !== "jsonl") return status;
  if (filter.active)
    say(io, "A filtered export is not a chain, and in general will not verify. To prove one record, use `prove`.");
  else if (report.algorithm !== "sha-256" && manifestOut === undefined && flags.manifest === undefined) {
    say(io, `The trail is hashed with ${report.algorithm}, so the export needs its manifest: add --manifest-out FILE.`);
  }
  return status;
}
