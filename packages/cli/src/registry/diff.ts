import { printable } from "@audit-record/core/internal";
import { diffRegistries, type RegistryChange } from "@audit-record/registry";
import { EXIT } from "../exit.js";
import type { Invocation } from "../io.js";
import { print } from "../output.js";

export async function runDiff(
  io: Invocation,
  oldDirectory: string,
  newDirectory: string,
  flags: { json?: boolean },
): Promise<number> {
  const changes = await diffRegistries(oldDirectory, newDirectory);
  const ok = !changes.some(({ breaking }) => breaking);
  const lines = flags.json ? [JSON.stringify({ ok, changes })] : [...changes.map(describeChange), verdict(ok, changes)];
  await print(io, `${lines.map(printable).join("\n")}\n`);
  return ok ? EXIT.pass : EXIT.fail;
}

function describeChange({ breaking, type, pointer, message }: RegistryChange): string {
  return `${breaking ? "BREAKING" : "harmless"}  ${type}${pointer && ` at ${pointer}`}: ${message}`;
}

function verdict(ok: boolean, changes: RegistryChange[]): string {
  if (!ok)
    return "FAIL  An old trail could stop verifying. Undo each breaking change, or register it under a new type id.";
  return `PASS  ${changes.length === 0 ? "No changes." : "No registered field was tightened or taken away."}`;
}
