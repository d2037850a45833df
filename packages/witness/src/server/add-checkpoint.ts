// The checks that c2sp.org/tlog-witness demands before a witness cosigns, each with the status that it prescribes.
import {
  cosignatureLine,
  FormatError,
  isConsistent,
  MerkleTree,
  openCheckpoint,
  parseCheckpointUnverified,
  parseNote,
  type Signer,
  signatureLines,
  type Verifier,
} from "@audit-record/checkpoint/internal";
import { quote } from "@audit-record/core/internal";
import { parseRequest } from "../protocol.js";
import type { WitnessState } from "./state.js";

/** What a witness works with. */
export interface Witness {
  signer: Signer;
  logs: readonly Verifier[];
  state: WitnessState;
  onNotice(message: string): void;
}

/** An answer other than 200. Its message is the body. */
export class Refusal extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** Returns the cosignature line for a request, once its checkpoint is on disk, or throws a {@link Refusal}. */
export async function addCheckpoint(body: string, { signer, logs, state, onNotice }: Witness): Promise<string> {
  const { oldSize, proof, note } = refusingWith(400, "request", () => parseRequest(body));
  const { origin } = refusingWith(400, "checkpoint", () => parseCheckpointUnverified(note));
  const keys = logs.filter(({ name }) => name === origin);
  if (keys.length === 0) throw new Refusal(404, "This witness does not know the checkpoint's origin.");
  const checkpoint = refusingWith(403, "checkpoint", () => openCheckpoint(note, keys));
  if (oldSize > checkpoint.size) throw new Refusal(400, "The old size is larger than the checkpoint's.");

  const parsed = parseNote(note);
  // Anyone can add lines to a note, so the witness keeps only those that it verified, and each only once.
  const verified = signatureLines(parsed, ({ name, id }) => keys.some((key) => key.name === name && key.id === id));
  const signed = `${parsed.text}\n${[...new Set(verified.split(/(?<=\n)/))].join("")}`;
  let line = "";
  await state.update(origin, (latest) => {
    const older = latest ?? { size: 0, root: new MerkleTree().root() };
    if (oldSize !== older.size) throw new Refusal(409, String(older.size));
    if (!isConsistent(older, checkpoint, proof)) {
      onNotice(
        `Refused a checkpoint of ${quote(origin)} that is not proven to extend size ${oldSize}: ${JSON.stringify(signed)}`,
      );
      throw new Refusal(422, "The checkpoint is not proven to extend the latest that this witness cosigned.");
    }
    line = cosignatureLine(parsed.text, signer, Math.floor(Date.now() / 1000));
    return { ...checkpoint, note: signed + line };
  });
  return line;
}

function refusingWith<Value>(status: number, subject: string, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw error instanceof FormatError ? new Refusal(status, `The ${subject} is refused: ${error.message}.`) : error;
  }
}
