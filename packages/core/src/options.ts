import { AuditRecordError } from "./errors.js";
import { isObject } from "./parse.js";
import { quote } from "./printable.js";

declare const console: { warn(message: string): void };

// A key with one of these words in it asks for a check, whatever else it says.
const CHECK_WORDS =
  /^(?:after|algorithm|allow|anchor|anchored|checkpoint|expect|expected|hash|head|integrity|key|manifest|registry|require|required|strict|verify|witness)s?$/;

/**
 * Makes sure that no option is ignored in silence, since an ignored check is a false pass. A key that looks like a
 * check or like a misspelt option is refused. Any other unknown key gives a warning.
 *
 * @param known - The function's real options.
 * @param insteadOf - For names that callers are likely to try, a sentence that says what to do instead.
 * @throws `invalid-option`.
 */
export function checkOptionNames(
  options: unknown,
  known: readonly string[],
  insteadOf: Readonly<Record<string, string>> = {},
): void {
  if (!isObject(options)) {
    throw new AuditRecordError("invalid-option", `Expected an object of options, got ${quote(options)}.`);
  }
  for (const [name, value] of Object.entries(options)) {
    if (value === undefined || known.includes(name)) continue;
    const advice = adviceFor(name, known, insteadOf);
    if (advice !== undefined)
      throw new AuditRecordError("invalid-option", `There is no option ${quote(name)}. ${advice}`);
    warn(`audit-record ignores the unknown option ${quote(name)}.`);
  }
}

function adviceFor(
  name: string,
  known: readonly string[],
  insteadOf: Readonly<Record<string, string>>,
): string | undefined {
  const meant = known.find((option) => isNearMiss(name, option));
  if (meant !== undefined) return `Did you mean ${quote(meant)}?`;
  const tried = Object.keys(insteadOf).find((option) => isNearMiss(name, option));
  if (tried !== undefined) return insteadOf[tried];
  const words = name.split(/[^a-zA-Z]+|(?<=[a-z])(?=[A-Z])/);
  const asksForCheck = words.some((word) => CHECK_WORDS.test(word.toLowerCase()));
  return asksForCheck ? `That check would not be made. The options are: ${known.join(", ")}.` : undefined;
}

/** Whether one name is probably a misspelling of the other. */
export function isNearMiss(given: string, option: string): boolean {
  const [a, b] = [given, option].map((name) => name.toLowerCase().replace(/[^a-z]/g, "")) as [string, string];
  return isWithinEdits(a, b, b.length < 4 ? 0 : b.length < 7 ? 1 : 2);
}

/** Whether that many insertions, deletions, replacements or swaps of neighbours turn one word into the other. */
function isWithinEdits(a: string, b: string, edits: number): boolean {
  if (a === b) return true;
  if (edits === 0) return false;
  if (a[0] === b[0]) return isWithinEdits(a.slice(1), b.slice(1), edits);
  const swapped = `${a.charAt(1)}${a.charAt(0)}${a.slice(2)}`;
  return [
    [a.slice(1), b],
    [a, b.slice(1)],
    [a.slice(1), b.slice(1)],
    [swapped, b],
  ].some(([left = "", right = ""]) => isWithinEdits(left, right, edits - 1));
}

// Node.js lets a program listen for its warnings, and a browser has only the console.
function warn(message: string): void {
  const { process } = globalThis as { process?: { emitWarning?(message: string): void } };
  if (process?.emitWarning) process.emitWarning(message);
  else console.warn(message);
}
