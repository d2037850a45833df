import fc from "fast-check";
import { expect, test } from "vitest";
import { redactUri } from "../src/session/redact-uri.js";

test.each([
  "file:///home/ann/notes.txt",
  "file:///C:/Users/ann/a@b.txt",
  "file:///icon@2x.png",
  "file:///app/node_modules/@scope/name",
  "https://example.org/users/ann@example.org",
  "http://localhost:8080/@scope/name",
  "http://[::1]:8080/a",
  "demo://resource/static/document/architecture.md",
  "memo://insight:latest",
  "urn:isbn:0451450523",
  "HTTPS://Example.org/a%20b/../c;d",
  "notes/today.md",
  "/var/mail/a@b",
  "",
])("keeps %j as it is spelled", (uri) => {
  expect(redactUri(uri)).toBe(uri);
});

test.each([
  ["https://ann:SECRET@example.org/a?token=SECRET#SECRET", "https://example.org/a"],
  ["https://SECRET@example.org", "https://example.org"],
  ["postgres://ann:SECRET@db:5432/main?sslpassword=SECRET", "postgres://db:5432/main"],
  ["redis://:SECRET@[::1]:6379/0", "redis://[::1]:6379/0"],
  ["mongodb://ann:SECRET@a:1,b:2/main", "mongodb://a:1,b:2/main"],
  ["https://ann:SECRET@SECRET@example.org/", "https://example.org/"],
  ["https://example.org/a?mail=SECRET@SECRET", "https://example.org/a"],
  ["https://ann:SECRET@example.org/a?mail=SECRET@SECRET", "https://example.org/a"],
  ["https://example.org#SECRET?SECRET", "https://example.org"],
  ["https://ann:SECRET@exa mple.org:port/a?SECRET", "https://exa mple.org:port/a"],
  ["//ann:SECRET@example.org/a", "//example.org/a"],
  [" https://ann:SECRET@example.org/a", " https://example.org/a"],
  ["https:/SECRET@example.org/a", "https:/example.org/a"],
  ["https:\\\\ann:SECRET@example.org\\a", "https:\\\\example.org\\a"],
  ["ht\ntps:/\t/ann:SECRET@example.org/a", "ht\ntps:/\t/example.org/a"],
  ["https:ann:SECRET@example.org/a", "https:[redacted]@example.org/a"],
  ["sip:ann:SECRET@example.org", "sip:[redacted]@example.org"],
  ["SECRET@example.org/a", "[redacted]@example.org/a"],
  ["jdbc:postgresql://ann:SECRET@db/main", "jdbc:postgresql://db/main"],
  ["jdbc:oracle:thin:ann/SECRET@db:1521", "jdbc:[redacted]@db:1521"],
  ["jdbc:sqlserver://db;user=ann;password=SECRET", "jdbc:sqlserver://db"],
  ["https://example.org/a;jsessionid=SECRET", "https://example.org/a"],
  ["fetch://page/https://ann:SECRET@example.org/a", "fetch://page/https://example.org/a"],
  ["fetch://https://ann:SECRET@example.org/a", "fetch://[redacted]@example.org/a"],
  ["postgres://ann:SECRET/SECRET@db/main", "postgres://[redacted]@db/main"],
  ["postgres://ann:1234/SECRET@db/main", "postgres://[redacted]@db/main"],
  ["postgres://ann:SECRET#SECRET@db/main", "postgres://[redacted]"],
  ["postgres://ann:SECRET/SECRET?SECRET@db/main", "postgres://[redacted]"],
  ["https://ann:SECRETSECRET…", "https://[redacted]"],
  ["https://SECRETSECRET…", "https://[redacted]"],
  ["DATA:text/plain;base64,SECRET", "data:[redacted]"],
])("redacts %j", (uri, expected) => {
  expect(redactUri(uri)).toBe(expected);
});

test("leaves nothing of a password, whatever punctuation is unescaped in it", () => {
  const between = fc.constantFrom(..."/?#@:;&=%\\[] ", ";a=");
  const password = fc
    .array(between, { maxLength: 4 })
    .map((marks) => ["", ...marks].map((mark) => `${mark}SECRET`).join(""));
  const scheme = fc.constantFrom("https://", "postgres://", "jdbc:mysql://", "//");
  fc.assert(
    fc.property(scheme, password, fc.constantFrom("", "/a", ":1/a?SECRET"), (scheme, password, tail) => {
      // After an "@", what comes before a "/" is a host by any reading.
      fc.pre(!/@.*\//.test(password));
      expect(redactUri(`${scheme}ann:${password}@host${tail}`)).not.toContain("SECRET");
    }),
    { seed: 3004, numRuns: 5000 },
  );
});
