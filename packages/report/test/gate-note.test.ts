import { expect, test } from "vitest";
import { gateNoteOf } from "../src/calls/words.js";

test.each([
  ["allowed", "al", "held_by_rule", "held 5 ms, approved by al"],
  ["denied", "al", "denied_by_approver", "held 5 ms, denied by al"],
  ["denied", "al", "tool_changed", "held 5 ms, approved by al, then stopped: tool_changed"],
  ["error", "al", "tools_not_listed", "held 5 ms, approved by al, then stopped: tools_not_listed"],
  ["denied", "al", "another_producers_reason", "held 5 ms, decided by al, another_producers_reason"],
  ["denied", null, "hold_expired", "held 5 ms, hold_expired"],
])("a held call that is %s, with the approver %s and the reason %s", (outcome, approver, reason, note) => {
  expect(gateNoteOf({ held: true, held_ms: 5, flagged: false, drift: null, outcome, approver, reason })).toBe(note);
});

test("a call that would have been held keeps its reason", () => {
  const call = { held: false, flagged: true, drift: null, outcome: "allowed", approver: null, reason: "held_by_rule" };
  expect(gateNoteOf(call)).toBe("flagged, held_by_rule");
});
