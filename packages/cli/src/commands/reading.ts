import type { Command } from "commander";

export function addReadingCommands(_program: Command): void {}
