import { readRequest } from "@audit-record/gate/internal";
import { expect, test } from "vitest";
import { FieldReader } from "../src/gate/batches.js";
import { Conversation } from "../src/gate/conversation.js";
import { gated } from "../src/gate/findings.js";
import { Gate } from "../src/gate/gate.js";
import { shapesFor } from "../src/session/evidence.js";
import { Session } from "../src/session/session.js";
import { newTrail } from "./support/trail.js";

test("one principal is not judged by what the rules said of another", async () => {
  const trail = newTrail();
  const onNotice = () => {};
  const session = new Session({ recorder: trail.recorder, onNotice });
  const as = (principal) => ({ session, attribution: gated({ principal, purpose: "test", server: "files" }) });
  const rules = [{ principal: "ann", decision: "allow" }];
  const policy = { id: "example.org/test@1", mode: "enforce", rules, default: "deny", pins: "off" };
  const gate = new Gate({ policy }, { ...as("ann"), onNotice });
  const reader = new FieldReader(shapesFor(undefined).client);
  const isForwarded = (principal, id) => {
    const bytes = Buffer.from(JSON.stringify({ jsonrpc: "2.0", id, method: "tools/call", params: { name: "read" } }));
    const [message] = readRequest(bytes, { maxBytes: 1000, framing: "line" }).messages;
    return gate.decide(message, reader.read(bytes), new Conversation(as(principal))).forward;
  };
  expect(["ann", "ann", "bob", "bob", "ann"].map(isForwarded)).toEqual([true, true, false, false, true]);
  await trail.recorder.close();
});
