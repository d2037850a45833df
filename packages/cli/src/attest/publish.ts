import { quote } from "@audit-record/core/internal";
import { generateAttestationKey, signAttestationFile } from "@audit-record/gate/internal";
import { readSigningKey } from "../checkpoint/read-file.js";
import { EXIT } from "../exit.js";
import type { Invocation } from "../io.js";
import { writeKeyFile } from "../key-file.js";
import { print } from "../output.js";
import { checkOutputFile, writeOutputFile } from "../output-file.js";
import { say } from "../say.js";

/** Writes a new private key, and prints the entry by which a trust root lists it. */
export async function makeKey(
  io: Invocation,
  { keyId, out, clearance = [] }: { keyId: string; out: string; clearance?: string[] },
): Promise<number> {
  if (keyId === "") throw new Error("--key-id needs a name, such as release-1.");
  const { signingKey, publicKey } = generateAttestationKey();
  await writeKeyFile(out, signingKey);
  say(
    io,
    `Wrote the private key to ${out}. Keep it off the server. Hosts add this entry to their trust root's "keys".`,
  );
  await print(io, `${JSON.stringify({ id: keyId, publicKey, approvedClearances: clearance })}\n`);
  return EXIT.pass;
}

/** Signs a draft, and prints or writes the document. */
export async function signDraft(
  io: Invocation,
  draft: string,
  { signingKey, keyId, out }: { signingKey: string; keyId?: string; out?: string },
): Promise<number> {
  if (signingKey.includes("PRIVATE KEY-----")) throw new Error("--signing-key needs the name of a file, not the key.");
  if (out !== undefined) await checkOutputFile(io, "--out", out, [signingKey]);
  const key = { signingKey: await readSigningKey(io, signingKey), keyId };
  const { document, unsigned } = await signAttestationFile(draft, key);
  for (const field of unsigned) {
    say(io, `Warning: ATSA has no field ${quote(field)}, so it is not signed and hosts ignore it.`);
  }
  const text = `${JSON.stringify(document, null, 2)}\n`;
  await (out === undefined ? print(io, text) : writeOutputFile(out, text));
  return EXIT.pass;
}
