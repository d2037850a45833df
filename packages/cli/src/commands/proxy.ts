import type { Command } from "commander";

export function addProxyCommand(_program: Command): void {}
