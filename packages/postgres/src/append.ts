import { AuditRecordError } from "@audit-record/core";
import { quote } from "@audit-record/core/internal";
import type { Batch, Damage } from "@audit-record/recorder";
import { inspectLastRecord } from "@audit-record/recorder/internal";
import { beginLocked } from "./chain.js";
import type { Connection } from "./connection.js";

const FIND_IDS = `
  SELECT id FROM unnest($2::text[]) AS id
  WHERE EXISTS (SELECT FROM audit_record.records WHERE chain = $1 AND split_part(record, '"', 8) = id OFFSET 0)`;
const READ_HEAD = "SELECT position, record FROM audit_record.records WHERE chain = $1 ORDER BY position DESC LIMIT 1";
// One text is far cheaper to send than an array, and no record holds a newline.
const INSERT = `
  INSERT INTO audit_record.records (chain, position, record)
  SELECT $1, $2::bigint + number, line
  FROM unnest(string_to_array($3::text COLLATE "C", chr(10))) WITH ORDINALITY AS batch (line, number)`;

/** Appends a batch in one transaction. After a failure the connection must be closed, which rolls it back. */
export async function appendBatch(connection: Connection, chain: string, batch: Batch): Promise<void> {
  await connection.query(beginLocked(`chain ${chain}`));
  // An attempt whose COMMIT went unanswered held this same lock, so by now it has either committed or never will.
  const { inDoubt } = batch;
  if (inDoubt.length > 0) {
    batch.confirm((await connection.query<{ id: string }>(FIND_IDS, [chain, inDoubt])).map(({ id }) => id));
  }
  const [head] = await connection.query<Row>(READ_HEAD, [chain]);
  const { hash, damage } = head ? inspectHead(head, chain, connection.place) : { hash: null };
  const lines = batch.seal(hash, damage).map(({ line }) => line);
  if (lines.length > 0) await connection.query(INSERT, [chain, head?.position ?? 0, lines.join("\n")]);
  await connection.query("COMMIT");
}

interface Row {
  position: string;
  record: string;
}

function inspectHead({ position, record }: Row, chain: string, place: string): { hash: string; damage?: Damage } {
  // The hash as the database reads it, for it will take no other link.
  const hash = /^[^"]*"[^"]*"[^"]*"([0-9a-f]{64})"/.exec(record)?.[1];
  const damaged = `The last record of the chain ${quote(chain)} in ${place}, at position ${position}, is damaged.`;
  if (hash === undefined) {
    throw new AuditRecordError("store-damaged", `${damaged} It has no hash to link to, so record into another chain.`);
  }
  const last = inspectLastRecord(record);
  if (last?.intact && last.hash === hash) return { hash };
  const message = `${damaged} It stays there, and the trail will not verify.`;
  return { hash, damage: { cause: "damaged-record", message, since: last?.occurredAt } };
}
