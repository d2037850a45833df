import { type Algorithm, checkManifest, hashRecord } from "@audit-record/chain";
import { AuditRecordError, type Finding } from "@audit-record/core";
import { finding } from "@audit-record/core/internal";
import { formatFinding } from "@audit-record/report/internal";
import { findManifest, readBatches, resolveSources, unpack } from "@audit-record/trail/internal";
import { EXIT } from "../exit.js";
import type { Invocation } from "../io.js";
import { print, printableJson } from "../output.js";
import { sourceAt } from "../read-trail.js";

export async function runHash(
  io: Invocation,
  source: string,
  flags: { canonical?: boolean; manifest?: string },
): Promise<number> {
  const { inputs, manifests } = await resolveSources([sourceAt(io, source)]);
  const algorithm = await algorithmOf(flags.manifest === undefined ? manifests : [flags.manifest]);
  let status: number = EXIT.pass;
  const fail = (found: Finding): void => {
    io.stderr.write(formatFinding(found));
    status = EXIT.fail;
  };

  let record = 0;
  for (const input of inputs) {
    for await (const batch of readBatches(input)) {
      let output = "";
      unpack(batch, {
        read: (text) => hashRecord(text, { algorithm }),
        isMalformed: (result) => !result.ok && result.finding.code === "malformed",
        keep: (result, line) => {
          record++;
          if (result.ok) output += `${flags.canonical ? result.canonical : result.hash}\n`;
          else fail({ ...result.finding, file: input.name, line, record });
        },
        fault: (found, line, isRecord) =>
          fail({ ...found, file: input.name, line, record: isRecord ? ++record : undefined }),
      });
      // A pipe gets the exact bytes.
      if (!(await print(io, io.stdout.isTTY ? printableJson(output) : output))) return status;
    }
  }
  if (record === 0) fail({ ...finding("empty-trail", "There are no records to hash."), file: source });
  return status;
}

async function algorithmOf(manifestFiles: string[]): Promise<Algorithm | undefined> {
  const manifest = await findManifest(manifestFiles);
  if (manifest === undefined) return undefined;
  const { ok, algorithm, findings } = checkManifest(manifest.text);
  if (ok) return algorithm;
  throw new AuditRecordError("invalid-option", `${manifest.file}: ${findings[0]?.message}`);
}
