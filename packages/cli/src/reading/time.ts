import { quote } from "@audit-record/core/internal";

const DATE = /^\d{4}-\d\d-\d\d$/;
const INSTANT = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)(?::(\d\d)(?:\.(\d+))?)?(?:Z|([+-])([01]\d|2[0-3]):?([0-5]\d))$/i;
const DAY = 86_400_000;

/**
 * The first millisecond that `--since` admits, or the last that `--until` does. A date means that whole day in UTC.
 * Anything that could mean two moments is refused.
 */
export function parseBound(text: string, flag: "--since" | "--until"): number {
  const wholeDay = DATE.test(text);
  const time = parseInstant(wholeDay ? `${text}T00:00Z` : text);
  if (time === undefined) {
    const advice =
      parseInstant(`${text}Z`) === undefined
        ? "is not a real date such as 2026-06-01, or a time such as 2026-06-01T09:30:00Z"
        : "has no time zone: add Z for UTC, or an offset such as +02:00";
    throw new Error(`${flag} ${quote(text)} ${advice}.`);
  }
  if (flag === "--until") return wholeDay ? time + DAY - 1 : time;
  return /\.\d{3}0*[1-9]/.test(text) ? time + 1 : time;
}

/** A real date and time with its zone, in whole milliseconds since 1970. Any other value gives `undefined`. */
export function parseInstant(value: unknown): number | undefined {
  const match = typeof value === "string" ? INSTANT.exec(value) : null;
  if (match === null) return undefined;
  const [, date = "", clock = "", seconds = "00", fraction = "", sign, hours, minutes] = match;
  const local = Date.parse(`${date}T${clock}:${seconds}.${fraction.padEnd(3, "0").slice(0, 3)}Z`);
  // Date.parse rolls 30 February and 24:00 over into another day.
  if (new Date(local).getUTCDate() !== Number(date.slice(8))) return undefined;
  const offset = sign === undefined ? 0 : (Number(hours) * 60 + Number(minutes)) * 60_000;
  return sign === "-" ? local + offset : local - offset;
}
