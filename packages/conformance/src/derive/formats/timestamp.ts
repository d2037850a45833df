import type { Sample } from "./sample.js";

const FORM = "REQ-1.5";
const REAL = "REQ-1.6";
const LAST_DAYS = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];

export const TIMESTAMPS: Sample[] = [
  ["whole-second", FORM, true, "2026-03-14T09:26:53.000Z", "milliseconds that are all zeros"],
  ["trailing-zero", FORM, true, "2026-03-14T09:26:53.120Z", "milliseconds that end in a zero"],
  ["leading-zero", FORM, true, "2026-03-04T05:06:07.008Z", "milliseconds that begin with a zero"],
  ["inexact", FORM, true, "2026-03-14T09:26:01.001Z", "milliseconds that are cut short by way of a float"],
  ["no-fraction", FORM, false, "2026-03-14T09:26:53Z", "a time with no milliseconds"],
  ["empty-fraction", FORM, false, "2026-03-14T09:26:53.Z", "a point with no digits"],
  ["tenths", FORM, false, "2026-03-14T09:26:53.5Z", "one digit of fraction"],
  ["hundredths", FORM, false, "2026-03-14T09:26:53.58Z", "two digits of fraction"],
  ["four-digits", FORM, false, "2026-03-14T09:26:53.5890Z", "four digits of fraction"],
  ["microseconds", FORM, false, "2026-03-14T09:26:53.589000Z", "microseconds"],
  ["nanoseconds", FORM, false, "2026-03-14T09:26:53.589793238Z", "nanoseconds"],
  ["comma", FORM, false, "2026-03-14T09:26:53,589Z", "a comma for the decimal point"],
  ["no-seconds", FORM, false, "2026-03-14T09:26Z", "a time with no seconds"],
  ["zero-offset", FORM, false, "2026-03-14T09:26:53.589+00:00", "+00:00 for Z"],
  ["offset", FORM, false, "2026-03-14T11:26:53.589+02:00", "a local time with an offset"],
  ["no-zone", FORM, false, "2026-03-14T09:26:53.589", "a time with no zone"],
  ["lowercase-z", FORM, false, "2026-03-14T09:26:53.589z", "a lowercase z"],
  ["lowercase-t", FORM, false, "2026-03-14t09:26:53.589Z", "a lowercase t"],
  ["space", FORM, false, "2026-03-14 09:26:53.589Z", "a space for the T"],
  ["date-only", FORM, false, "2026-03-14", "a date with no time"],
  ["basic-format", FORM, false, "20260314T092653.589Z", "a time without separators"],
  ["short-month", FORM, false, "2026-3-14T09:26:53.589Z", "a month of one digit"],
  ["short-hour", FORM, false, "2026-03-14T9:26:53.589Z", "an hour of one digit"],
  ["long-year", FORM, false, "+012026-03-14T09:26:53.589Z", "a year of six digits"],
  ["prefix", FORM, false, "x2026-03-14T09:26:53.589Z", "text before the time"],
  ["suffix", FORM, false, "2026-03-14T09:26:53.589Z[UTC]", "text after the time"],
  ["newline", FORM, false, "2026-03-14T09:26:53.589Z\n", "a line feed after the time, which `$` matches before"],
  ["line-separator", FORM, false, "2026-03-14T09:26:53.589Z\u2028", "U+2028 after the time, as Java's `$` does"],
  ["arabic-year", FORM, false, "\u0662\u0660\u0662\u0666-03-14T09:26:53.589Z", "a year in Arabic-Indic digits"],
  ["wide-fraction", FORM, false, "2026-03-14T09:26:53.\uff15\uff18\uff19Z", "milliseconds in full-width digits"],
  ["epoch", FORM, false, "1773480413589", "a count of milliseconds"],
  ["empty", FORM, false, "", "an empty time"],
  ["midnight", REAL, true, "2026-01-01T00:00:00.000Z", "the first moment of a year"],
  ["year-end", REAL, true, "2025-12-31T23:59:59.999Z", "the last moment of a year"],
  ["leap-day", REAL, true, "2024-02-29T12:00:00.000Z", "a leap day"],
  ["leap-day-2000", REAL, true, "2000-02-29T12:00:00.000Z", "the leap day of 2000"],
  ["before-1970", REAL, true, "1969-12-31T23:59:59.999Z", "a time before 1970"],
  ["1970", REAL, true, "1970-01-01T00:00:00.000Z", "the time whose count of milliseconds is zero"],
  ["skipped-hour", REAL, true, "2026-03-08T02:30:00.000Z", "an hour that some local clocks skip"],
  ["future", "REQ-4.4", true, "2101-01-01T00:00:00.000Z", "a time that is ahead of the verifier's own clock"],
  ["february-30", REAL, false, "2024-02-30T12:00:00.000Z", "30 February in a leap year"],
  ["leap-day-1900", REAL, false, "1900-02-29T12:00:00.000Z", "a leap day in 1900"],
  ["leap-day-2100", REAL, false, "2100-02-29T12:00:00.000Z", "a leap day in 2100"],
  ["month-0", REAL, false, "2026-00-14T12:00:00.000Z", "month 0"],
  ["month-13", REAL, false, "2025-13-01T12:00:00.000Z", "month 13"],
  ["day-0", REAL, false, "2026-03-00T12:00:00.000Z", "day 0"],
  ["hour-25", REAL, false, "2026-03-14T25:00:00.000Z", "hour 25"],
  ["past-24", "RUL-1.8", false, "2026-03-14T24:30:00.000Z", "half past hour 24"],
  ["minute-60", REAL, false, "2026-03-14T09:60:00.000Z", "minute 60"],
  ["second-61", REAL, false, "2026-03-14T09:26:61.000Z", "second 61"],
  ...LAST_DAYS.flatMap(endOfMonth),
  ["hour-24", "RUL-1.8", false, "2026-03-14T24:00:00.000Z", "hour 24"],
  ["leap-second", "RUL-1.8", false, "2016-12-31T23:59:60.000Z", "a leap second"],
  ["second-60", "RUL-1.8", false, "2026-03-14T09:26:60.000Z", "second 60 of an ordinary minute"],
  ["year-0", "RUL-1.8", true, "0000-02-29T00:00:00.000Z", "the year 0"],
  ["year-99", "RUL-1.8", true, "0099-01-01T00:00:00.000Z", "a year below 100"],
  ["year-9999", "RUL-1.8", true, "9999-12-31T23:59:59.999Z", "the year 9999"],
  ["padded", "RUL-1.2", false, "2026-03-14T09:26:53.589Z ", "a time with a space after it"],
];

function endOfMonth(last: number, index: number): Sample[] {
  const month = `2025-${String(index + 1).padStart(2, "0")}`;
  return [last, last + 1].map((day) => {
    const date = `${month}-${day}`;
    return [date, REAL, day === last, `${date}T12:00:00.000Z`, `the date ${date}`];
  });
}
