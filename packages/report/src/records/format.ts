import type { Report, SeenRecord } from "@audit-record/chain";

/** Turns records into text as they come. It may hold some back, and return them from a later call. */
export interface RecordFormat {
  add(seen: SeenRecord): string;
  end(report: Pick<Report, "findings">): string;
}
