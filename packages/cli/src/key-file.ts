import { open, rm } from "node:fs/promises";
import { unwritable } from "./output-file.js";

/** Writes a private key to a new file that only its owner can read. */
export async function writeKeyFile(out: string, text: string): Promise<void> {
  if (out === "-") throw new Error("--out needs the name of a file: a private key is never printed.");
  // "wx" also refuses a symbolic link or a device, and the mode holds from the file's first moment.
  const handle = await open(out, "wx", 0o600).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "EEXIST") throw unwritable(out, error);
    throw new Error(`${out} already exists, and a key never overwrites anything. Choose another name.`);
  });
  try {
    await handle.writeFile(text);
    await handle.sync();
  } catch (error) {
    await rm(out, { force: true });
    throw unwritable(out, error);
  } finally {
    await handle.close();
  }
}
