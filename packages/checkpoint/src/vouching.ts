// Works out what a checkpoint's witnesses and timestamp say together.
import type { Voucher, Vouching } from "@audit-record/chain";
import { type Cosigner, checkQuorum, quorumTime } from "./quorum.js";
import type { WitnessPolicy } from "./witness-policy.js";

/** The largest timestamp response. A usual one, with its certificates, has under 10 KiB. */
export const MAX_TOKEN_BYTES = 65_536;

/**
 * Who vouched for a note, and when. Throws a `FormatError` if it lacks the policy's quorum.
 *
 * @param stamp - A timestamp of the note that has been verified already.
 */
export function vouchingOf(note: string, policy?: WitnessPolicy, stamp?: Voucher): Vouching | undefined {
  const witnessed = policy && witnessing(note, policy);
  if (stamp === undefined) return witnessed;
  if (witnessed === undefined) return { by: [stamp], since: stamp.time, renewed: stamp.time };
  // An authority stamps an old checkpoint as readily as a new one, so a later stamp must not make the note look fresher.
  const earlier = (time: string): string => (time < stamp.time ? time : stamp.time);
  return { by: [...witnessed.by, stamp], since: earlier(witnessed.since), renewed: earlier(witnessed.renewed) };
}

function witnessing(note: string, policy: WitnessPolicy): Vouching | undefined {
  const { cosigners, time } = checkQuorum(note, policy);
  // A policy that demands no witness trusts none with the date.
  if (time === null) return undefined;
  const by = cosigners.map(({ name, time }): Voucher => ({ kind: "witness", name, time }));
  return { by, since: time, renewed: lastRenewal(cosigners, policy) ?? time };
}

/** The latest time from which on a whole quorum cosigned. One witness alone thus cannot refresh an old checkpoint. */
function lastRenewal(cosigners: readonly Cosigner[], policy: WitnessPolicy): string | undefined {
  const times = cosigners.map(({ time }) => time).sort();
  const cosignersFrom = (start: string): Cosigner[] => cosigners.filter(({ time }) => time >= start);
  return times.findLast((start) => quorumTime(cosignersFrom(start), policy));
}
