import type { Range, RangeBuilder } from "@audit-record/chain/internal";
import type { Batch } from "../framing/batch.js";
import { unpack } from "../framing/unpack.js";

/** Checks a batch's records. The same code runs on every thread. */
export function checkBatch(batch: Batch, builder: RangeBuilder, fromStore = false): Range {
  unpack(batch, {
    read: (text) => builder.check(text, fromStore),
    isMalformed: ({ findings }) => findings[0]?.code === "malformed",
    keep: (checked, line, text) => builder.add(checked, line, text),
    fault: (found, line, isRecord) =>
      isRecord ? builder.add({ findings: [found] }, line) : builder.addFileFault(found, line),
  });
  return builder.finish();
}
