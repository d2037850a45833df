import type { Command } from "commander";

export function addCheckpointCommands(_program: Command): void {}
