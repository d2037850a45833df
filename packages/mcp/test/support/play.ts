import { EventWriter } from "../../src/events/event-writer.js";
import { StdioSession } from "../../src/proxy/stdio-session.js";
import { calls, newTrail } from "./trail.js";

/** Plays messages (objects, or raw text) through a session. Those in `{ server }` come from the server. */
export async function play(script, options = {}) {
  const trail = newTrail();
  const notices = [];
  const onNotice = (text) => notices.push(text);
  const session = new StdioSession(new EventWriter(trail.recorder), "node", { ...options, onNotice });
  const isText = (message) => typeof message === "string" || Buffer.isBuffer(message);
  const bytes = (message) =>
    Buffer.concat([Buffer.from(isText(message) ? message : JSON.stringify(message)), Buffer.from("\n")]);
  for (const step of script) {
    if (step.server) session.fromServer(bytes(step.server));
    else session.fromClient(bytes(step));
  }
  session.close();
  const rows = await trail.finish();
  return { rows, notices, calls: calls(rows) };
}
