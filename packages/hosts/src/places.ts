import { existsSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";

/** Where to look for configurations. */
export interface Surroundings {
  home: string;
  /** The directory of the current project. */
  cwd: string;
  env: Readonly<Record<string, string | undefined>>;
  platform: NodeJS.Platform;
}

export interface Place {
  host: string;
  file: string;
}

/**
 * Lists the configurations that exist in the hosts' usual places, for the user and for the current project.
 *
 * @example
 * ```ts
 * findConfigurations({ home: homedir(), cwd: process.cwd(), env: process.env, platform: process.platform });
 * ```
 */
export function findConfigurations(surroundings: Surroundings): Place[] {
  const { home, cwd, env } = surroundings;
  const applications = applicationDirectory(surroundings);
  const files: Record<string, string[]> = {
    "Claude Desktop": [join(applications, "Claude", "claude_desktop_config.json")],
    "Claude Code": [join(env.CLAUDE_CONFIG_DIR || home, ".claude.json"), ".mcp.json"],
    Cursor: [join(home, ".cursor", "mcp.json"), ".cursor/mcp.json"],
    "VS Code": [
      ...["Code", "Code - Insiders", "VSCodium"].flatMap((name) => vsCodeFiles(join(applications, name, "User"))),
      ".vscode/mcp.json",
    ],
    "GitHub Copilot": [join(env.COPILOT_HOME || join(home, ".copilot"), "mcp-config.json")],
    Codex: [join(env.CODEX_HOME || join(home, ".codex"), "config.toml"), ".codex/config.toml"],
    Windsurf: [join(home, ".codeium", "windsurf", "mcp_config.json")],
    "Gemini CLI": [join(home, ".gemini", "settings.json"), ".gemini/settings.json"],
  };
  return Object.entries(files).flatMap(([host, paths]) =>
    // In the home directory, a project's file is the user's file.
    [...new Set(paths.map((path) => resolve(cwd, path)))].filter(existsSync).map((file) => ({ host, file })),
  );
}

function applicationDirectory({ home, env, platform }: Surroundings): string {
  if (platform === "win32") return env.APPDATA || join(home, "AppData", "Roaming");
  if (platform === "darwin") return join(home, "Library", "Application Support");
  return env.XDG_CONFIG_HOME || join(home, ".config");
}

function vsCodeFiles(user: string): string[] {
  const profiles = join(user, "profiles");
  const ofProfiles = existsSync(profiles) ? readdirSync(profiles).map((id) => join(profiles, id, "mcp.json")) : [];
  return [join(user, "mcp.json"), join(user, "settings.json"), ...ofProfiles];
}
