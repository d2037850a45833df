import type { VectorResult } from "../report.js";

/**
 * Whether two implementations can read each other's honest trails, whatever else one of them lets through. `partly`
 * means that they agree on plain records, but not on every conforming one.
 */
export interface Interoperability {
  hashes: "agree" | "partly" | "differ" | "untested";
  links: "agree" | "partly" | "differ" | "untested";
}

type Agreement = Interoperability["hashes"];

const PLAIN_HASH = /^core\/known-answer\/|\/@core\/hash\/(?:right|last-digit)$/;
const PLAIN_LINK = /^core\/chain\/(?:two|swapped)$|\/@chain(?:-gap)?$/;

/** Judges by the `must` vectors of a whole run. */
export function assessInteroperability(results: VectorResult[]): Interoperability {
  const judged = results.filter(({ level, status }) => level === "must" && status !== "skipped");
  const aboutHashes = ({ requirement, request, expected }: VectorResult): boolean => {
    if (requirement === "C-REC-3") return true;
    // A record that may be refused is one that honest trails do not hold.
    if (!expected?.ok || expected.or_refusal) return false;
    const asksForForm = request?.op === "canonicalize" || request?.op === "hash";
    return asksForForm || requirement === "C-REC-2";
  };
  return {
    hashes: agreement(judged, PLAIN_HASH, aboutHashes),
    links: agreement(judged, PLAIN_LINK, ({ requirement }) => requirement === "C-REC-4"),
  };
}

function agreement(judged: VectorResult[], plainIds: RegExp, concerns: (failure: VectorResult) => boolean): Agreement {
  const plain = judged.filter(({ id }) => plainIds.test(id));
  if (plain.length === 0) return "untested";
  if (plain.some(({ status }) => status !== "passed")) return "differ";
  return judged.some((result) => result.status !== "passed" && concerns(result)) ? "partly" : "agree";
}
