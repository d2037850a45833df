import { StdioObserver } from "../../src/proxy/stdio-observer.js";
import { calls, newTrail } from "./trail.js";

/** Plays messages (objects, or raw text) through a session. Those in `{ server }` come from the server. */
export async function play(script, options = {}) {
  const trail = newTrail();
  const notices = [];
  const onNotice = (text) => notices.push(text);
  const session = new StdioObserver("node", { ...options, recorder: trail.recorder, onNotice });
  const isText = (message) => typeof message === "string" || Buffer.isBuffer(message);
  const bytes = (message) =>
    Buffer.concat([Buffer.from(isText(message) ? message : JSON.stringify(message)), Buffer.from("\n")]);
  for (const step of script) {
    if (step.server) session.fromServer(bytes(step.server));
    else session.fromClient(bytes(step));
  }
  session.close("exit 0");
  const rows = await trail.finish();
  return { rows, notices, calls: calls(rows) };
}
