import type { Vector } from "../../generated/vector.js";
import type { Model } from "../model.js";
import { type Draft, seal, sealChain } from "../seal.js";
import { accepts, refuses } from "../write.js";

type Chain = (...changes: Draft[]) => Draft[];

/** What the core demands across records. */
export function chainVectors({ full, record }: Model): Vector[] {
  const chain: Chain = (...changes: Draft[]): Draft[] =>
    sealChain(changes.map((each, position) => ({ ...record(full, position), ...each })));
  const withIds = (...ids: string[]): Draft[] =>
    chain(...ids.map((event_id) => ({ event_id, occurred_at: record(full).occurred_at })));
  return [
    ...eachPlace(chain),
    ...links(chain),
    accepts(
      ["ids/unlike", "REQ-1.3", "Takes unlike ids for the same, or orders records by id or time."],
      ...withIds("e", "E", "constructor", "10", "010"),
    ),
    refuses(["ids/neighbours", "REQ-1.4", "Does not check that ids are unique."], ...withIds("a", "b", "b")),
    refuses(["ids/apart", "REQ-1.4", "Compares an id only with the one before."], ...withIds("a", "b", "a")),
  ];
}

function eachPlace(chain: Chain): Vector[] {
  const plain: Draft[] = [{}, {}, {}];
  const good = chain(...plain);
  return ["first", "middle", "last"].flatMap((place, index) => [
    refuses(
      [`${place}/edited`, "REQ-4.3", `Does not recompute the ${place} record's hash.`],
      ...good.with(index, { ...good[index], tool_name: "x" }),
    ),
    refuses(
      [`${place}/invalid`, "REQ-1.2", `Does not validate the ${place} record.`],
      ...chain(...plain.with(index, { principal_id: null })),
    ),
  ]);
}

function links(chain: Chain): Vector[] {
  const [a, b, c, d] = chain({}, {}, {}, {}) as [Draft, Draft, Draft, Draft];
  const hash = String(a.event_hash);
  const linking = (draft: Draft, previous_hash: string): Draft => seal({ ...draft, previous_hash });
  return [
    refuses(["first/deleted", "REQ-4.2", "Trusts the first record's link."], b, c),
    refuses(["second/deleted", "REQ-4.1", "Does not check the first link."], a, c, d),
    refuses(["third/deleted", "REQ-4.1", "Does not check the last link."], a, b, d),
    refuses(["swapped", "REQ-4.1", "Sorts the records before it checks them."], a, c, b),
    refuses(["replayed", "REQ-4.1", "Drops a record that comes twice."], a, b, b),
    refuses(["fork", "REQ-4.1", "Accepts a link to any earlier record."], a, b, linking(c, hash)),
    ...Object.entries({ empty: "", zeros: "0".repeat(64) }).map(([id, link]) =>
      refuses([`start/${id}`, "REQ-4.2", "Takes something other than null as a segment's start."], linking(a, link)),
    ),
    ...Object.entries({ empty: "", capitals: hash.toUpperCase(), half: hash.slice(0, 32) }).map(([id, link]) =>
      refuses([`link/${id}`, "REQ-3.3", "Does not compare previous_hash as a whole string."], a, linking(b, link)),
    ),
  ];
}
