import pg from "pg";
import { afterAll, beforeAll, describe, onTestFinished } from "vitest";
import { skipWithoutPostgres, startPostgres } from "../../../scripts/postgres-server.js";
import { initPostgresStore } from "../src/index.js";

/** The throwaway server of the running {@link describeWithServer}. */
export let server = null;

export function describeWithServer(name, define, makeFiles = () => ({})) {
  describe.skipIf(skipWithoutPostgres())(name, () => {
    beforeAll(async () => {
      server = await startPostgres(makeFiles());
    });
    afterAll(() => server?.remove());
    define();
  });
}

/** A new database with its tables, and a superuser's session in it. */
export async function newStore(options) {
  const url = await server.createDatabase();
  await initPostgresStore(url, options);
  const sql = await connect(url);
  const lines = async (chain = "default") => {
    const rows = await sql("SELECT record FROM audit_record.records WHERE chain = $1 ORDER BY position", [chain]);
    return rows.map(({ record }) => record);
  };
  return { url, sql, lines, name: new URL(url).pathname.slice(1) };
}

/** A function that runs SQL in one session, until the test ends. */
export async function connect(url) {
  const client = new pg.Client(url).on("error", () => {});
  await client.connect();
  onTestFinished(() => client.end());
  return async (text, values) => (await client.query(text, values)).rows;
}

export const changeUrl = (url, parts) => Object.assign(new URL(url), parts).href;
