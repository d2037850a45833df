import { open, rm } from "node:fs/promises";
import { generateKeyPair } from "@audit-record/checkpoint";
import { EXIT } from "../exit.js";
import type { Invocation } from "../io.js";
import { print } from "../output.js";
import { unwritable } from "../output-file.js";
import { say } from "../say.js";

/** Writes a new private key, and prints its verifier key. */
export async function keygen(io: Invocation, { name, out }: { name: string; out: string }): Promise<number> {
  if (out === "-") throw new Error("--out needs the name of a file: a private key is never printed.");
  const { signingKey, verifierKey } = generateKeyPair(name);
  // "wx" also refuses a symbolic link or a device, and the mode holds from the file's first moment.
  const handle = await open(out, "wx", 0o600).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "EEXIST") throw unwritable(out, error);
    throw new Error(`${out} already exists, and a key never overwrites anything. Choose another name.`);
  });
  try {
    await handle.writeFile(`${signingKey}\n`);
    await handle.sync();
  } catch (error) {
    await rm(out, { force: true });
    throw unwritable(out, error);
  } finally {
    await handle.close();
  }
  say(
    io,
    `Wrote the private key to ${out}. Keep it from whoever can write the trail, and give auditors the verifier key.`,
  );
  await print(io, `${verifierKey}\n`);
  return EXIT.pass;
}
