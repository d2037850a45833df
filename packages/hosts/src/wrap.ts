import { rm } from "node:fs/promises";
import { AuditRecordError } from "@audit-record/core";
import { backupOf, type ConfigurationFile, readBackup, readConfiguration, writeConfiguration } from "./files.js";
import { type Change, unwrapText, type WrapSettings, wrapText } from "./rewrite.js";

/** What {@link wrapConfiguration} or {@link unwrapConfiguration} did, or in a dry run would do. */
export interface Result {
  changes: Change[];
  isChanged: boolean;
  /** The backup's path, if this run wrote one or found one that is still there. */
  backup: string | undefined;
}

/**
 * Puts the proxy in front of the servers of a host's configuration. The backup always holds the file as it would be
 * without the proxy, even when this is not the first run.
 *
 * @throws `unreadable-input`, `invalid-configuration`, `invalid-option` or `unwritable-configuration`. The file is then
 * as it was.
 * @example
 * ```ts
 * const { changes } = await wrapConfiguration("mcp.json", { launcher, flags: ["--store", "/srv/trail"] });
 * ```
 */
export async function wrapConfiguration(file: string, options: WrapSettings & { dryRun?: boolean }): Promise<Result> {
  const configuration = await readServers(file);
  const { text, changes } = wrapText(configuration, options);
  const isChanged = text !== configuration.text;
  if (!isChanged || options.dryRun) return { changes, isChanged, backup: undefined };
  await writeConfiguration(configuration, text, unwrapText(configuration, await readBackup(configuration)).text);
  return { changes, isChanged, backup: backupOf(configuration) };
}

/**
 * Takes the proxy out of a host's configuration. The backup is deleted if the file is now the same.
 *
 * @throws As {@link wrapConfiguration} does.
 * @example
 * ```ts
 * const { changes } = await unwrapConfiguration("mcp.json");
 * ```
 */
export async function unwrapConfiguration(file: string, options: { dryRun?: boolean } = {}): Promise<Result> {
  const configuration = await readServers(file);
  const backup = await readBackup(configuration);
  const { text, changes } = unwrapText(configuration, backup);
  const isChanged = text !== configuration.text;
  if (!isChanged || options.dryRun) return { changes, isChanged, backup: undefined };
  await writeConfiguration(configuration, text);
  if (backup?.text === text) await rm(backupOf(configuration), { force: true });
  return { changes, isChanged, backup: backup && backup.text !== text ? backupOf(configuration) : undefined };
}

async function readServers(file: string): Promise<ConfigurationFile> {
  const configuration = await readConfiguration(file);
  if (configuration.hasServerList) return configuration;
  const keys = configuration.syntax.name === "TOML" ? '"mcp_servers"' : '"mcpServers" or "servers"';
  throw new AuditRecordError("invalid-configuration", `${file} lists no MCP servers: it has no ${keys}.`);
}
