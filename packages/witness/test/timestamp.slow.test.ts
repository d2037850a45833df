import { writeFileSync } from "node:fs";
import { verifyChain } from "@audit-record/chain";
import { createCheckpoint, generateKeyPair } from "@audit-record/checkpoint";
import { ContentInfo, PKIStatusInfo, SignedData, TimeStampResp, TSTInfo } from "pkijs";
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from "vitest";
import { requestTimestamp, timestampAnchor } from "../dist/timestamp/index.js";
import { CA, SKIP_OPENSSL, STAMPING, startAuthority } from "./authority.js";

const DAY = 86_400_000;
const { signingKey, verifierKey } = generateKeyPair("example.org/trail");
const verify = (options) => verifyChain([], { extensions: [], allowEmpty: true, ...options });
let authority: Awaited<ReturnType<typeof startAuthority>>;
let text: string;

async function check(token, roots = ["root"]) {
  const timestampRoots = roots.map(authority.pem).join("");
  return verify({ anchors: [await timestampAnchor([{ text, token }], { verifierKey, timestampRoots })] });
}

async function expectRefusal(token, reason, roots?) {
  const report = await check(token, roots);
  expect(report).toMatchObject({ ok: false, anchored_at: null, vouched_by: [] });
  expect(report.findings).toMatchObject([{ code: "checkpoint-untrusted", message: expect.stringMatching(reason) }]);
}

/** A token that `openssl ts` would refuse to make: under any certificate, and with any date. */
function forge(signer, { chain = ["issuer"], time = new Date(), hash = "sha256" } = {}) {
  const honest = new SignedData({ schema: TimeStampResp.fromBER(authority.stamp(text)).timeStampToken?.content });
  const info = TSTInfo.fromBER(honest.encapContentInfo.eContent?.getValue() as ArrayBuffer);
  info.genTime = time;
  writeFileSync(authority.path("chain.pem"), chain.map(authority.pem).join(""));
  const message = authority.openssl(
    [
      ...["cms", "-sign", "-binary", "-nodetach", "-outform", "DER", "-md", hash, "-certfile", "chain.pem"],
      ...["-econtent_type", "1.2.840.113549.1.9.16.1.4", "-signer", `${signer}.pem`, "-inkey", `${signer}.key`],
    ],
    Buffer.from(info.toSchema().toBER()),
  );
  const response = new TimeStampResp({
    status: new PKIStatusInfo({ status: 0 }),
    timeStampToken: ContentInfo.fromBER(message),
  });
  return new Uint8Array(response.toSchema().toBER());
}

function skipDays(days) {
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + days * DAY });
}

describe.skipIf(SKIP_OPENSSL)("timestamps", () => {
  beforeAll(async () => {
    authority = await startAuthority();
    text = ((await createCheckpoint(verify, { signingKey, previous: null })) as { checkpoint: string }).checkpoint;
  });
  afterEach(() => {
    vi.useRealTimers();
    authority.answer = authority.honest;
  });
  afterAll(() => authority.stop());

  test("a requested token has the time that OpenSSL reads in it", async () => {
    const { token } = await requestTimestamp(text, { url: authority.url });
    writeFileSync(authority.path("own.tsr"), token);
    const shown = authority.openssl(["ts", "-reply", "-config", "openssl.cnf", "-in", "own.tsr", "-text"]).toString();
    const time = new Date(/Time stamp: (.*)/.exec(shown)?.[1] ?? "").toISOString();
    const vouched_by = [{ kind: "timestamp", name: "O=Example, CN=tsa", time }];
    expect(await check(token)).toMatchObject({ ok: true, anchored_at: time, vouched_by });
  });

  test.each([["issuer"], ["tsa"], ["tsa", "root"]])("the auditor may trust %s", async (...roots) => {
    expect((await check(authority.stamp(text), roots)).ok).toBe(true);
  });

  test("an RSA authority is accepted", async () => {
    authority.certify("rsa", "issuer", STAMPING, { key: ["rsa:2048"] });
    expect((await check(authority.stamp(text, { signer: "rsa" }))).ok).toBe(true);
  });

  test("a token outlives its certificates", async () => {
    const token = forge("tsa");
    skipDays(100);
    expect((await check(token)).ok).toBe(true);
  });

  test.each([
    ["none", () => undefined, /no timestamp/],
    ["an empty file", () => new Uint8Array(), /not an RFC 3161/],
    ["a cut file", () => authority.stamp(text).subarray(0, -1), /not an RFC 3161/],
    ["a huge file", () => new Uint8Array(70_000), /bytes long/],
    ["one for other bytes", () => authority.stamp(`${text}\n`), /other bytes/],
    ["one with a SHA-1 imprint", () => authority.stamp(text, { flags: ["-sha1", "-cert"] }), /hash other than/],
    ["one signed over SHA-1", () => forge("tsa", { hash: "sha1" }), /hash other than/],
    ["one with no certificate", () => authority.stamp(text, { flags: ["-sha256"] }), /include its signer/],
    ["an authority's refusal", () => authority.stamp(text, { flags: ["-sha512"] }), /refused/],
    ["one from the future", () => forge("tsa", { time: new Date(Date.now() + DAY) }), /in the future/],
    ["one from before its certificate", () => forge("tsa", { time: new Date(Date.now() - DAY) }), /not valid at/],
    ["one that lacks its issuer", () => forge("tsa", { chain: ["root"] }), /no valid chain/],
  ])("%s is refused", (_, token, reason) => expectRefusal(token(), reason));

  test("a changed signature or date is refused", async () => {
    const token = authority.stamp(text);
    await expectRefusal(token.with(-1, token.at(-1) ^ 1), /signature is false/);
    const lastDigit = token.toString("latin1").search(/\d{14}Z/) + 13;
    await expectRefusal(token.with(lastDigit, token[lastDigit] ^ 1), /signature is false/);
  });

  test.each([
    ["absent", ["keyUsage=digitalSignature"]],
    ["not-critical", ["extendedKeyUsage=timeStamping"]],
    ["other", ["extendedKeyUsage=critical,serverAuth"]],
    ["shared", ["extendedKeyUsage=critical,timeStamping,serverAuth"]],
  ])("a key usage that is %s is refused", (name, extensions) => {
    authority.certify(name, "issuer", extensions);
    return expectRefusal(forge(name), /timeStamping/);
  });

  test("a certificate that had expired by the token's time is refused, at any level", async () => {
    authority.certify("brief-tsa", "issuer", STAMPING, { days: 1 });
    authority.certify("brief-issuer", "root", CA, { days: 1 });
    authority.certify("under-brief", "brief-issuer", STAMPING);
    skipDays(3);
    await expectRefusal(forge("brief-tsa"), /not valid at/);
    await expectRefusal(forge("brief-tsa"), /not valid at/, ["brief-tsa"]);
    await expectRefusal(forge("under-brief", { chain: ["brief-issuer"] }), /not valid at/);
  });

  test("a signer that no given root vouches for is refused, whatever certificates it brings", async () => {
    authority.certify("other-root", undefined, CA);
    authority.certify("stranger", "other-root", STAMPING);
    await expectRefusal(forge("stranger", { chain: ["other-root", "issuer", "root"] }), /no valid chain/);
    authority.certify("self-made", undefined, [...CA, ...STAMPING]);
    await expectRefusal(forge("self-made", { chain: ["issuer", "tsa"] }), /no valid chain/);
  });

  test("issuers that sign each other are refused", async () => {
    authority.certify("hen", undefined, CA);
    authority.certify("egg", "hen", CA);
    authority.certify("chick", "egg", STAMPING);
    authority.openssl(["x509", "-in", "hen.pem", "-CA", "egg.pem", "-CAkey", "egg.key", "-out", "hen-by-egg.pem"]);
    await expectRefusal(forge("chick", { chain: ["egg", "hen-by-egg"] }), /no valid chain/);
  });

  test("an issuer that may not issue is refused", async () => {
    authority.certify("under-leaf", "tsa", STAMPING);
    await expectRefusal(forge("under-leaf", { chain: ["tsa", "issuer"] }), /no valid chain/);
    authority.certify("last", "root", ["basicConstraints=critical,CA:true,pathlen:0"]);
    authority.certify("in-depth", "last", STAMPING);
    expect((await check(forge("in-depth", { chain: ["last"] }))).ok).toBe(true);
    authority.certify("extra", "last", CA);
    authority.certify("too-deep", "extra", STAMPING);
    await expectRefusal(forge("too-deep", { chain: ["extra", "last"] }), /no valid chain/);
  });

  test.each(["", "-----BEGIN CERTIFICATE-----\nAAAA\n", []])("the roots %j are an error", (timestampRoots) =>
    expect(timestampAnchor([], { verifierKey, timestampRoots })).rejects.toMatchObject({ code: "invalid-option" }),
  );

  test.each([
    ["an old token", (response) => response.end(authority.stamp(text)), /nonce/],
    ["another imprint", (response) => response.end(authority.stamp("other")), /other bytes/],
    ["a web page", (response) => response.end("<html>"), /not an RFC 3161/],
    ["a redirect", (response) => response.writeHead(307, { location: authority.url }).end(), /status 307/],
  ])("the signer refuses %s", async (_, answer, reason) => {
    authority.answer = (_query, response) => answer(response);
    await expect(requestTimestamp(text, { url: authority.url })).rejects.toMatchObject({
      code: "timestamp-failed",
      message: expect.stringMatching(reason),
    });
  });

  test("the signer gives up on a silent authority", async () => {
    authority.answer = () => {};
    await expect(requestTimestamp(text, { url: authority.url, timeoutSeconds: 0.05 })).rejects.toThrow(/timeout/);
  });
});
