import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:https";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { runMain, scratchDirectory, startCli } from "../run-cli.js";
import { call, calls, newStore, until, verifiedRows } from "./support.js";

const URL_FLAG = "--url http://127.0.0.1:9/mcp?key=MARKER";
const LISTEN = `${URL_FLAG} --listen 127.0.0.1:0`;

test.each([
  ["--listen 127.0.0.1:0", /--listen needs --url/],
  [`${URL_FLAG} -- node`, /not both/],
  ["--url ftp://ann:MARKER@127.0.0.1/", /http:\/\/ or https:\/\//],
  [`${URL_FLAG} --listen 8080`, /HOST:PORT/],
  [`${URL_FLAG} --jwks keys.json --issuer i --audience a`, /--jwks needs --listen/],
  [`${LISTEN} --jwks keys.json --issuer i`, /--jwks needs --audience/],
  [`${LISTEN} --jwks keys.json --issuer i --audience a --principal p`, /--principal cannot/],
  [`${LISTEN} --principal-claim email`, /needs --jwks/],
  [`${LISTEN} --allow-origin *`, /allowed origin/],
  [`${LISTEN} --header-env Authorization=MARKER`, /not set/],
  [`${LISTEN} --header-env Content-Encoding=TOKEN`, /fixed value/],
  [`${LISTEN} --header-env Authorization=TOKEN --bearer-env TOKEN`, /twice/],
])("proxy %s is exit 2 before anything starts", async (flags, message) => {
  const store = newStore();
  const { status, stderr } = await runMain(["proxy", "--store", store, ...flags.split(" ")], {
    env: { TOKEN: "MARKER" },
  });
  expect([status, existsSync(store)]).toEqual([2, false]);
  expect(stderr).toMatch(message);
  expect(stderr).not.toContain("MARKER");
});

test.skipIf(process.platform === "win32")("TLS is verified, and a signal lets a call in flight finish", async () => {
  const cwd = scratchDirectory();
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -keyout key -out cert";
  execFileSync("openssl", `${request} -addext subjectAltName=IP:127.0.0.1`.split(" "), { cwd, stdio: "pipe" });
  const server = createServer({ key: readFileSync(join(cwd, "key")), cert: readFileSync(join(cwd, "cert")) });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const store = newStore();
  const url = `https://127.0.0.1:${server.address().port}/mcp`;

  async function callThroughProxy(name, env) {
    const flags = ["--store", store, "--url", url, "--listen", "127.0.0.1:0", "--bearer-env", "TOKEN"];
    const child = startCli(["proxy", ...flags], { env: { ...process.env, TOKEN: "MARKER", ...env } });
    let stderr = "";
    child.stderr.on("data", (chunk) => (stderr += chunk));
    const address = await until(() => /^listening on (\S+\/mcp)\n/m.exec(stderr)?.[1]);
    const answer = fetch(address, { method: "POST", body: JSON.stringify(call(1, name)) });
    return { child, answer, closed: once(child, "close"), stderr: () => stderr };
  }

  const untrusting = await callThroughProxy("untrusted", {});
  expect(await (await untrusting.answer).text()).toContain("SELF_SIGNED");
  untrusting.child.kill("SIGINT");
  expect(await untrusting.closed).toEqual([0, null]);

  const trusting = await callThroughProxy("trusted", { NODE_EXTRA_CA_CERTS: join(cwd, "cert") });
  const [{ headers }, response] = await once(server, "request");
  expect(headers.authorization).toBe("Bearer MARKER");
  trusting.child.kill("SIGTERM");
  response.end('{"jsonrpc":"2.0","id":1,"result":{}}');
  expect(await (await trusting.answer).json()).toHaveProperty("result");
  expect(await trusting.closed).toEqual([0, null]);

  const rows = await verifiedRows(store);
  expect(calls(rows)).toEqual(["tool_call untrusted unanswered", "tool_call trusted returned"]);
  expect(JSON.stringify(rows) + untrusting.stderr() + trusting.stderr()).not.toContain("MARKER");
});
