import { type Algorithm, checkManifest, hashRecord } from "@audit-record/chain";
import { AuditRecordError, type Finding } from "@audit-record/core";
import { finding } from "@audit-record/core/internal";
import { findManifest, readBatches, resolveSources, unpack } from "@audit-record/trail/internal";
import { EXIT } from "../exit.js";
import { print, printableJson } from "../output.js";
import { formatFinding } from "./words.js";

export async function runHash(source: string, flags: { canonical?: boolean; manifest?: string }): Promise<void> {
  const { inputs, manifests } = await resolveSources([source]);
  const algorithm = await algorithmOf(flags.manifest === undefined ? manifests : [flags.manifest]);
  const fail = (found: Finding): void => {
    process.stderr.write(formatFinding(found));
    process.exitCode = EXIT.fail;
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
      if (!(await print(process.stdout.isTTY ? printableJson(output) : output))) return;
    }
  }
  if (record === 0) fail({ ...finding("empty-trail", "There are no records to hash."), file: source });
}

async function algorithmOf(manifestFiles: string[]): Promise<Algorithm | undefined> {
  const manifest = await findManifest(manifestFiles);
  if (manifest === undefined) return undefined;
  const { ok, algorithm, findings } = checkManifest(manifest.text);
  if (ok) return algorithm;
  throw new AuditRecordError("invalid-option", `${manifest.file}: ${findings[0]?.message}`);
}
