import { expect, test } from "vitest";
import { checkUrl, describeUrl, hidePasswords } from "../src/url.js";

test.each([
  ["postgres://u:s3cret@db:5432/audit", "postgres://u@db:5432/audit"],
  ["postgresql://u:s3@cret@[::1]/audit", "postgresql://u@[::1]/audit"],
  ["postgres://db/audit?user=u&password=s3cret", "postgres://db/audit"],
  ["postgres:///audit?host=/run/postgresql", "postgres:///audit"],
])("%s is shown as %s", (url, shown) => {
  expect(() => checkUrl(url)).not.toThrow();
  expect(describeUrl(url)).toBe(shown);
});

test.each([
  "postgres://u:s3c/ret@db/audit",
  "postgres://u:123/s3cret@db/audit",
  "postgres://u:s3c?ret@db/audit",
  "postgres://u:s3c#ret@db/audit",
  "postgres://u:123?s3c=ret@db/audit",
  "postgres://u:s3cret/audit",
  "postgres://db/audit&password=s3cret",
  "mysql://u:s3cret@db/audit",
])("%s is refused, with no part of its password", (url) => {
  expect(() => checkUrl(url)).toThrow(expect.objectContaining({ message: expect.not.stringMatching(/s3c|ret|123/) }));
});

test("another's message loses the password in either spelling", () => {
  expect(hidePasswords("a%2Fb or a/b or q", "postgres://u:a%2Fb@db/audit?sslpassword=q")).toBe("*** or *** or ***");
});
