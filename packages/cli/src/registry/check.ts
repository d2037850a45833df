import { existsSync } from "node:fs";
import { join } from "node:path";
import { printable } from "@audit-record/core/internal";
import { allExtensions } from "@audit-record/extensions";
import { checkRegistry } from "@audit-record/registry";
import { describeProblem } from "@audit-record/registry/internal";
import { EXIT } from "../exit.js";
import type { Invocation } from "../io.js";
import { print } from "../output.js";

export async function runCheck(io: Invocation, directory: string, flags: { json?: boolean }): Promise<number> {
  // A directory with every built-in id is a version of the registry itself, where editing an entry is no clash.
  const isWholeRegistry = allExtensions.every(({ type }) => existsSync(join(directory, `${type}.json`)));
  const { ok, extensions, problems } = await checkRegistry(directory, {
    extensions: isWholeRegistry ? [] : allExtensions,
  });
  if (extensions.length + problems.length === 0) throw new Error(`${directory} holds no *.json entries to check.`);

  const valid = extensions.map(({ type }) => type);
  if (flags.json) await print(io, `${printable(JSON.stringify({ ok, valid, problems }))}\n`);
  else if (ok) await print(io, `PASS  Valid: ${valid.join(", ")}.\n`);
  else {
    const summary = `FAIL  ${problems.length} ${problems.length === 1 ? "problem" : "problems"}.`;
    await print(io, `${[...problems.map(describeProblem), summary].join("\n")}\n`);
  }
  return ok ? EXIT.pass : EXIT.fail;
}
