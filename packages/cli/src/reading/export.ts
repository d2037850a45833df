import type { TrailFlags, VerdictFlags } from "../commands/trail-options.js";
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
export async function exportTrail(sources: string[], flags: ExportFlags): Promise<void> {
  const { format, manifestOut } = flags;
  const filter = new RecordFilter(flags);
  if (manifestOut !== undefined)
    await checkOutputFile("--manifest-out", manifestOut, [...sources, flags.manifest], "a manifest");

  const report = await printRecords(sources, flags, {
    filter,
    async start({ extensions, manifest }) {
      if (manifestOut !== undefined) {
        if (manifest === undefined)
          throw new Error(`There is no manifest to write to ${manifestOut}: the trail has none.`);
        await writeOutputFile(manifestOut, manifest.text);
      }
      return format === "csv" ? csvFormat(extensions) : jsonlFormat(process.stdout.isTTY === true);
    },
  });
  if (report === undefined || format !== "jsonl") return;
  if (filter.active)
    say("A filtered export is not a chain, and in general will not verify. To prove one record, use `prove`.");
  else if (report.algorithm !== "sha-256" && manifestOut === undefined && flags.manifest === undefined) {
    say(`The trail is hashed with ${report.algorithm}, so the export needs its manifest: add --manifest-out FILE.`);
  }
}
