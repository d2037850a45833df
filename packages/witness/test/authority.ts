// A real timestamp authority, made of `openssl ts` and a small certificate hierarchy, and served on loopback.
import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";

export const SKIP_OPENSSL = spawnSync("openssl", ["version"]).status !== 0 && !process.env.CI;
export const CA = ["basicConstraints=critical,CA:true", "keyUsage=critical,keyCertSign"];
export const STAMPING = ["extendedKeyUsage=critical,timeStamping"];
const EC_KEY = ["ec", "-pkeyopt", "ec_paramgen_curve:P-256"];

/** The hierarchy is root, issuer, tsa. Replace `answer` to make the server misbehave. */
export async function startAuthority() {
  const directory = mkdtempSync(join(tmpdir(), "audit-record-tsa-"));
  const path = (name) => join(directory, name);
  const openssl = (args, input?) => execFileSync("openssl", args, { cwd: directory, input, stdio: "pipe" });
  const pem = (name) => readFileSync(path(`${name}.pem`), "utf8");
  writeFileSync(
    path("openssl.cnf"),
    `[req]\ndistinguished_name=dn\n[dn]\n[tsa]\ndefault_tsa=own\n[own]\nserial=serial\nsigner_digest=sha256\ndefault_policy=1.2.3.4\ndigests=sha1,sha256\ness_cert_id_alg=sha256\n`,
  );

  function certify(name, issuer, extensions, { days = 30, key = EC_KEY } = {}) {
    openssl([
      ...["req", "-config", "openssl.cnf", "-x509", "-nodes", "-newkey", ...key, "-days", `${days}`],
      ...["-subj", `/O=Example/CN=${name}`, "-keyout", `${name}.key`, "-out", `${name}.pem`],
      ...(issuer ? ["-CA", `${issuer}.pem`, "-CAkey", `${issuer}.key`] : []),
      ...extensions.flatMap((extension) => ["-addext", extension]),
    ]);
  }
  function reply(query, signer = "tsa") {
    writeFileSync(path("query.tsq"), query);
    const keys = ["-signer", `${signer}.pem`, "-inkey", `${signer}.key`, "-chain", "issuer.pem"];
    return openssl(["ts", "-reply", "-config", "openssl.cnf", "-queryfile", "query.tsq", ...keys]);
  }
  certify("root", undefined, CA);
  certify("issuer", "root", CA);
  certify("tsa", "issuer", STAMPING);

  const server = createServer(async (request, response) => authority.answer(await buffer(request), response));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const honest = (query, response) => response.end(reply(query));
  const authority = {
    ...{ path, openssl, pem, certify, reply, honest, answer: honest },
    url: `http://127.0.0.1:${(server.address() as { port: number }).port}/`,
    /** A response that owes nothing to our client. */
    stamp: (data, { signer = "tsa", flags = ["-sha256", "-cert"] } = {}) =>
      reply(openssl(["ts", "-query", "-config", "openssl.cnf", ...flags], data), signer),
    stop() {
      server.closeAllConnections();
      server.close();
      rmSync(directory, { recursive: true, force: true });
    },
  };
  return authority;
}
