import { printable } from "@audit-record/core/internal";

// Each write's callback gets the error too; without a listener it would be thrown as well.
process.stdout.on("error", () => {});

/** Writes to standard output and waits until it is taken. It gives false once the reader has gone, as `head` does. */
export function print(text: string): Promise<boolean> {
  return new Promise((resolve, reject) => {
    process.stdout.write(text, (error) => {
      const code = (error as NodeJS.ErrnoException | null | undefined)?.code;
      if (!error || code === "EPIPE" || code === "ERR_STREAM_DESTROYED") resolve(!error);
      else reject(new Error(`Cannot write to standard output: ${error.message}`));
    });
  });
}

/** The same JSON, with the characters that are unsafe on a terminal escaped. */
export function printableJson(json: string): string {
  return json.split("\n").map(printable).join("\n");
}
