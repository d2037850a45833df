import { createHmac } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { openIdentity } from "../src/http/identity.js";
import { AUDIENCE, encode, ISSUER, keySetOf, newSigner } from "./support/tokens.js";

const [first, second] = [newSigner("one"), newSigner("two")];
const NOBODY = { principal: "anonymous", delegation: { invokedBy: null, humanActor: null } };
const now = () => Math.floor(Date.now() / 1000);
const wait = (seconds) => vi.setSystemTime(Date.now() + seconds * 1000);

beforeEach(() => void vi.useFakeTimers({ toFake: ["Date"] }));
afterEach(() => void vi.useRealTimers());

function keyFile(content = keySetOf(first)) {
  const directory = mkdtempSync(join(tmpdir(), "jwks-"));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  writeFileSync(join(directory, "jwks.json"), content);
  return join(directory, "jwks.json");
}

async function provider(answer) {
  const state = { answer, requests: 0, url: "" };
  const server = createServer((_, response) => {
    state.requests++;
    state.answer(response);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  state.url = `http://127.0.0.1:${server.address().port}/jwks?SECRET`;
  return state;
}

async function open(jwks = keyFile(), more = {}) {
  const notices = [];
  const onNotice = (text) => notices.push(text);
  const identify = await openIdentity({ jwks, issuer: ISSUER, audience: AUDIENCE, onNotice, ...more });
  const who = async (token) => (await identify([`Bearer ${token}`])).principal;
  return { identify, notices, who };
}

describe("a verified token", () => {
  test("names its subject, and is known at once the next time", async () => {
    const rsa = newSigner("rsa", "RS256");
    const { identify, who, notices } = await open(keyFile(`\ufeff${keySetOf(first, rsa)}\r\n`));
    const token = first.token({ sub: "zoë", aud: ["other", AUDIENCE], nbf: now() + 30 });
    expect(await who(token)).toBe("zoë");
    expect(identify([`bearer ${token}`])).toEqual({ ...NOBODY, principal: "zoë" });
    expect(await who(rsa.token({ sub: "bob" }))).toBe("bob");
    expect(identify(undefined)).toEqual(NOBODY);
    expect(notices).toEqual([]);
  });

  test("gives the chosen claim, and its current actor", async () => {
    const { identify, who } = await open(keyFile(), { principalClaim: "email" });
    const token = first.token({
      sub: "00u1",
      email: "ann@example.org",
      act: { sub: "agent", act: { sub: "earlier" } },
    });
    expect(await identify([`Bearer ${token}`])).toEqual({
      principal: "ann@example.org",
      delegation: { invokedBy: "agent", humanActor: "ann@example.org" },
    });
    expect(await who(first.token({ sub: "00u1" }))).toBe("anonymous");
  });

  test("needs no kid", async () => {
    const { who } = await open(keyFile(keySetOf(first, second)));
    expect(await who(second.token({ sub: "ann" }, { kid: undefined }))).toBe("ann");
    expect(await who(newSigner(undefined).token({ sub: "ann" }))).toBe("anonymous");
  });

  test("is forgotten at its expiry", async () => {
    const { who } = await open();
    const token = first.token({ sub: "ann", exp: now() + 10 });
    expect(await who(token)).toBe("ann");
    wait(10);
    expect(await who(token)).toBe("anonymous");
  });
});

const secret = Buffer.alloc(32, 7);
const ann = (claims, header) => `Bearer ${first.token({ sub: "SECRET", ...claims }, header)}`;
const withHeader = (header) => `${encode(header)}.${first.token({ sub: "SECRET" }).split(".")[1]}`;
const symmetric = withHeader({ alg: "HS256", kid: "shared" });

test.each([
  ["two headers", [ann(), ann()], "more than one"],
  ["two tokens in a header", [`${ann()}, ${ann()}`], "not a bearer token"],
  ["an opaque token", ["Bearer SECRET"], "not a bearer token"],
  ["a malformed token", ["Bearer SECRET.SECRET.SECRET"], "malformed"],
  ["no signature", [`Bearer ${withHeader({ alg: "none" })}.`], "public-key algorithm"],
  [
    "a shared secret",
    [`Bearer ${symmetric}.${createHmac("sha256", secret).update(symmetric).digest("base64url")}`],
    "public-key algorithm",
  ],
  ["another key", [`Bearer ${second.token({ sub: "SECRET" }, { kid: "one", jwk: second.jwk })}`], "not signed"],
  ["an unknown critical header", [ann({}, { crit: ["SECRET"], SECRET: 1 })], "its token"],
  ["another issuer", [ann({ iss: `${ISSUER}/` })], "another issuer"],
  ["another audience", [ann({ aud: "SECRET" })], "audience"],
  ["no audience", [ann({ aud: undefined })], "audience"],
  ["no expiry", [ann({ exp: undefined })], "exp claim"],
  ["an expired token", [ann({ exp: now() - 1 })], "expired"],
  ["an early token", [ann({ nbf: now() + 500 })], "not valid yet"],
  ...[undefined, 7, ["SECRET"]].map((sub) => [`the subject ${sub}`, [ann({ sub })], "not a string"]),
  ...["", "\u200b "].map((sub) => ["a blank subject", [ann({ sub })], "blank"]),
  ...["anonymous", "Anony\u200bmous"].map((sub) => [`the subject ${sub}`, [ann({ sub })], "would pass"]),
  ...["ann ", "zoe\u0308", "a\nb", "\ud800"].map((sub) => ["an altered subject", [ann({ sub })], "being changed"]),
  ["a long subject", [ann({ sub: "a".repeat(1025) })], "longer"],
  ...["SECRET", {}, { sub: " agent" }].map((act) => ["an unclear actor", [ann({ act })], "actor"]),
])("%s is anonymous, with a notice that quotes nothing", async (_, headers, reason) => {
  const shared = { jwk: { kty: "oct", kid: "shared", k: secret.toString("base64url") } };
  const { identify, notices } = await open(keyFile(keySetOf(first, shared)));
  expect(await identify(headers)).toEqual(NOBODY);
  expect(notices).toEqual([expect.stringContaining(reason)]);
  expect(notices[0]).not.toMatch(/SECRET|eyJ/);
});

test("notices are limited", async () => {
  const { who, notices } = await open();
  for (let count = 0; count < 99; count++) await who("opaque");
  expect(notices).toHaveLength(10);
});

describe("a key file", () => {
  test("may gain a key, lose one, or be half written", async () => {
    const file = keyFile();
    const { who, notices } = await open(file);
    const [old, fresh] = [first.token({ sub: "ann" }), second.token({ sub: "bob" })];
    expect(await who(old)).toBe("ann");
    writeFileSync(file, keySetOf(first, second));
    expect([await who(fresh), await who(old)]).toEqual(["bob", "ann"]);
    writeFileSync(file, keySetOf(second));
    wait(1);
    expect(await who(old)).toBe("anonymous");
    writeFileSync(file, '{"keys":[');
    wait(1);
    expect(await who(fresh)).toBe("bob");
    expect(notices.at(-1)).toMatch(/jwks\.json: it is not a JSON Web Key Set.*still used/);
  });

  test.each([
    ["SECRET", "not a JSON Web Key Set"],
    ["null", "not a JSON Web Key Set"],
    [Buffer.from(`\ufeff${keySetOf(first)}`, "utf16le"), "UTF-8"],
    ['{"keys":[]}', "no public key"],
    [JSON.stringify({ keys: [first.privateJwk] }), "private key"],
  ])("that cannot be used is refused at the start: %#", async (content, message) => {
    await expect(open(keyFile(content))).rejects.toMatchObject({
      code: "invalid-option",
      message: expect.stringContaining(message),
    });
  });
});

describe("a key set's URL", () => {
  test.each(["http://keys.invalid/jwks", "https://ann:SECRET@keys.invalid/"])("%s is refused", (url) =>
    expect(open(url)).rejects.toThrow(/^A key set's URL must be https/),
  );

  test("is fetched once for all the calls that meet a new key", async () => {
    const keys = await provider((response) => response.end(keySetOf(first)));
    const { who } = await open(keys.url);
    expect(await who(first.token({ sub: "ann" }))).toBe("ann");
    keys.answer = (response) => response.end(keySetOf(second));
    wait(1);
    const names = ["a", "b", "c"];
    expect(await Promise.all(names.map((sub) => who(second.token({ sub }))))).toEqual(names);
    expect(keys.requests).toBe(2);
  });

  test("that fails leaves the last keys in use for a day, and is tried again", async () => {
    const keys = await provider((response) => response.end(keySetOf(first)));
    const { who, notices } = await open(keys.url);
    const asAnn = () => who(first.token({ sub: "ann" }));
    await asAnn();
    keys.answer = (response) => response.writeHead(503).end();
    wait(3600);
    expect([await asAnn(), await who(second.token({ sub: "bob" }))]).toEqual(["ann", "anonymous"]);
    expect(keys.requests).toBe(2);
    expect(notices[0]).toMatch(/\/jwks: it answered HTTP 503/);
    wait(24 * 3600);
    expect(await asAnn()).toBe("anonymous");
    keys.answer = (response) => response.end(keySetOf(first));
    wait(5);
    expect(await asAnn()).toBe("ann");
  });

  test("that hangs is not waited for to the end", async () => {
    const held = [];
    const keys = await provider((response) => held.push(response));
    const { who } = await open(keys.url);
    const token = first.token({ sub: "ann" });
    expect(await who(token)).toBe("anonymous");
    await vi.waitUntil(() => held.length > 0, 20_000);
    held[0].end(keySetOf(first));
    await vi.waitUntil(async () => (await who(token)) === "ann", 20_000);
  });
});
