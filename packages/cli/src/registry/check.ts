import { existsSync } from "node:fs";
import { join } from "node:path";
import { printable } from "@audit-record/core/internal";
import { allExtensions } from "@audit-record/extensions";
import { checkRegistry } from "@audit-record/registry";
import { describeProblem } from "@audit-record/registry/internal";
import { EXIT } from "../exit.js";

export async function runCheck(directory: string, flags: { json?: boolean }): Promise<void> {
  // A directory with every built-in id is a version of the registry itself, where editing an entry is no clash.
  const isWholeRegistry = allExtensions.every(({ type }) => existsSync(join(directory, `${type}.json`)));
  const { ok, extensions, problems } = await checkRegistry(directory, {
    extensions: isWholeRegistry ? [] : allExtensions,
  });
  if (extensions.length + problems.length === 0) throw new Error(`${directory} holds no *.json entries to check.`);

  const valid = extensions.map(({ type }) => type);
  if (flags.json) console.log(printable(JSON.stringify({ ok, valid, problems })));
  else if (ok) console.log(`PASS  Valid: ${valid.join(", ")}.`);
  else {
    const summary = `FAIL  ${problems.length} ${problems.length === 1 ? "problem" : "problems"}.`;
    console.log([...problems.map(describeProblem), summary].join("\n"));
  }
  process.exitCode = ok ? EXIT.pass : EXIT.fail;
}
