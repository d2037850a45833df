import { hashRecord, verifyChain } from "@audit-record/chain";
import { canonicalize, type Extension } from "@audit-record/core";
import type { Answer } from "./generated/adapter-answer.js";
import type { Implementation } from "./implementation.js";

/** Our own answers about records, for another implementation to be compared with. */
export function ourImplementation(extensions: readonly Extension[]): Implementation {
  return {
    name: "audit-record",
    version: "",
    extensions: extensions.map(({ type }) => type),
    canonicalize(record: string): Answer {
      const result = canonicalize(record);
      return result.ok ? { ok: true, canonical: result.canonical } : { ok: false, reason: result.finding.code };
    },
    hash(record: string): Answer {
      const result = hashRecord(record);
      return result.ok ? { ok: true, hash: result.hash } : { ok: false, reason: result.finding.code };
    },
    async verify(records: string[]): Promise<Answer> {
      const { ok, findings } = await verifyChain(records, { extensions });
      return ok ? { ok } : { ok, reason: findings.find(({ severity }) => severity === "error")?.code };
    },
  };
}
