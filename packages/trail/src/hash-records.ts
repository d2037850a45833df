import { type Algorithm, checkManifest, hashRecord } from "@audit-record/chain";
import { AuditRecordError, type Finding } from "@audit-record/core";
import { finding } from "@audit-record/core/internal";
import { readBatches } from "./framing/read-batches.js";
import { unpack } from "./framing/unpack.js";
import { agreedManifest, type ManifestText } from "./input/manifests.js";
import { NODE } from "./node/platform.js";
import { resolveSources, type SourceOptions, type TrailSource } from "./node/sources.js";

/** The hash that one record should carry, or a finding with its place. */
export type HashedRecord = ReturnType<typeof hashRecord>;

/** Computes the hash of each record of a source, in batches and in the order of the input. It checks no link. */
export async function* hashRecords(
  source: TrailSource,
  { manifest, ...options }: SourceOptions & { manifest?: ManifestText | undefined },
): AsyncGenerator<HashedRecord[]> {
  const { inputs, manifests, findings } = await resolveSources([source], options, manifest === undefined);
  const algorithm = algorithmOf(agreedManifest(manifest === undefined ? manifests : [manifest]));
  yield findings.map((found) => ({ ok: false, finding: found }));

  let record = 0;
  for (const input of inputs) {
    for await (const batch of readBatches(input, NODE)) {
      const results: HashedRecord[] = [];
      const fail = (found: Finding, line: number, isRecord: boolean): void => {
        results.push({
          ok: false,
          finding: { ...found, file: input.name, line, record: isRecord ? ++record : undefined },
        });
      };
      unpack(batch, {
        read: (text) => hashRecord(text, { algorithm }),
        isMalformed: (result) => !result.ok && result.finding.code === "malformed",
        keep: (result, line) => {
          if (!result.ok) return fail(result.finding, line, true);
          record++;
          results.push(result);
        },
        fault: fail,
      });
      yield results;
    }
  }
  if (record > 0) return;
  const file = typeof source === "string" ? source : inputs[0]?.name;
  yield [{ ok: false, finding: { ...finding("empty-trail", "There are no records to hash."), file } }];
}

function algorithmOf(manifest: ManifestText | undefined): Algorithm | undefined {
  if (manifest === undefined) return undefined;
  const { ok, algorithm, findings } = checkManifest(manifest.text);
  if (ok) return algorithm;
  throw new AuditRecordError("invalid-option", `${manifest.file}: ${findings[0]?.message}`);
}
