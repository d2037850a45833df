import type { Command } from "commander";
import type { Act } from "../exit.js";
import { addReadingOptions } from "./reading.js";
import { collect, once } from "./trail-options.js";

const CALLS_HELP = `
How records are paired: a call is a tool_call, prompt_get or resource_read. Its decision and its result are the later
records whose event_id is the call's, a dot and a suffix. Nothing is paired by time or by nearness. Other producers
write no such follow-ups, so their calls have no result and no duration. The filters judge the call's own time and its
final outcome, and never lose its result. Rows come in the trail's order, which is not always that of time.

Example:
  audit-record calls ./trail --tool write_file --during 2026-06-01T14:02Z --evidence ./evidence`;

const SESSIONS_HELP = `
How records are paired: a session is the records that share a caller-governance session_id, and it ends with their
session_close or session_expired. One with neither is still running, or its recorder was killed, or its producer
records no end. Other producers write no follow-ups, so only their refusals count as failed calls. The filters keep a
whole session if any of its records matches.

Example:
  audit-record sessions ./trail --failed`;

export function addIncidentCommands(program: Command, act: Act): void {
  const calls = program
    .command("calls")
    .description("print each call with its decision and its result, verifying the trail on the way")
    .option("--failed", "only calls that were refused or ended badly")
    .option("--evidence <dir>", "add each call's arguments from this evidence store, and resolve pseudonyms", once);
  addViewOptions(calls)
    .addHelpText("after", CALLS_HELP)
    .action(act(async (io, sources, flags) => (await import("../incidents/run.js")).printCalls(io, sources, flags)));

  const sessions = program
    .command("sessions")
    .description("print each session and how it ended, verifying the trail on the way")
    .option("--failed", "only sessions that crashed or were never closed")
    .option("--evidence <dir>", "resolve pseudonyms with this evidence store", once);
  addViewOptions(sessions)
    .addHelpText("after", SESSIONS_HELP)
    .action(act(async (io, sources, flags) => (await import("../incidents/run.js")).printSessions(io, sources, flags)));
}

function addViewOptions(command: Command): Command {
  command
    .option("--server <name>", "only those of this server", collect)
    .option("--session <id>", "only those of this session", collect)
    .option("--json", "print JSON Lines")
    .option("--wide", "show long values whole");
  return addReadingOptions(command);
}
