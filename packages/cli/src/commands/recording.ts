import type { Command } from "commander";

export function addRecordingCommands(_program: Command): void {}
