import { expect, test } from "vitest";
import { postgresStore } from "../src/index.js";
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

test("a store's identity is the same for every spelling, and holds no role or password", () => {
  const urls = [
    "postgres://u:s3cret@DB/audit",
    "postgresql://other@db:5432/audit?sslmode=require",
    "postgres:///audit?host=db",
  ];
  for (const url of urls) expect(postgresStore(url, { chain: "eu" }).identity).toBe("postgres://db:5432/audit#eu");
});
