import type { Readable, Writable } from "node:stream";

/** The streams and environment variables that a command works with. */
export interface Io {
  /** What `-` and `record` read. It must give bytes. */
  stdin: Readable & { fd?: number };
  /** Receives what the command produces. It is left open. */
  stdout: Writable & { isTTY?: boolean };
  /** Receives warnings, errors and progress. It is left open. */
  stderr: Writable & { isTTY?: boolean };
  /** The command's own variables, such as `XDG_STATE_HOME`. The PostgreSQL driver still reads those of the process. */
  env: Readonly<Record<string, string | undefined>>;
}

/** One run of the command line: its streams, and the arguments that it was given. */
export interface Invocation extends Io {
  argv: readonly string[];
}

/** Completes the caller's streams with those of the process. */
export function invocationOf(argv: readonly string[], given: Partial<Io>): Invocation {
  const { stdout = process.stdout, stderr = process.stderr, env = process.env } = given;
  // An error that nobody listens for would end the process. `print` learns of a failure from its callback, and a
  // diagnostic that nobody reads must neither stop the work nor change the verdict.
  for (const stream of [stdout, stderr]) stream.off("error", ignore).on("error", ignore);
  return {
    argv,
    stdout,
    stderr,
    env,
    // Node.js opens standard input on first use, and most commands never need it.
    get stdin() {
      return given.stdin ?? process.stdin;
    },
  };
}

/** Refuses to share standard input: the second reader would find it empty. */
export function checkOneStdin(files: readonly (string | undefined)[]): void {
  if (files.filter((file) => file === "-").length > 1) throw new Error("Standard input (-) can be read only once.");
}

function ignore(): void {}
