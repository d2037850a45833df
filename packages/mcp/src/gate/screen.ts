// The way of a server's message through the gate. A message is screened by what it holds and not only by its id, since
// clients differ on which request an id answers.
import { isObject, type JsonObject, parseJson } from "@audit-record/core/internal";
import { asLaxServerReads, pickFields, SERVER_SHAPE } from "../wire/fields.js";
import { type Conversation, isOwnId, LIST_CHANGED } from "./conversation.js";
import { attribute, refusalOf, stateFailure } from "./findings.js";
import type { Gate } from "./gate.js";
import { nameOf } from "./tool-list.js";

/** The longest message of a server that the gate screens. */
export const MAX_SCREENED_BYTES = 128 * 1024 * 1024;

const GREETING_KEYS = ["protocolVersion", "supportedVersions", "serverInfo", "capabilities"];
const MESSAGE_KEYS = byLaxReading(["result"]);
const RESULT_KEYS = byLaxReading(["tools", "instructions"]);
const TOOL_KEYS = byLaxReading(["name", "title", "description", "inputSchema", "outputSchema", "annotations"]);

/** A word that screening looks for, the start of the gate's own ids, or a way to spell those differently. */
const MAY_MATTER = /tools|instructions|gate-|\\u|[^ -~\n]/i;
const MAX_SKIMMED_BYTES = 4096;

/** What a client gets of a server's text. `unreadable` text is not JSON, so that the gate cannot tell what it holds. */
export type Screened = "unchanged" | "dropped" | "unreadable" | { text: string };

/** Whether the gate needs to read what the server sends. */
export function needsScreening({ pins, admission, enforces }: Gate): boolean {
  return pins !== undefined || (admission !== undefined && enforces);
}

/**
 * Whether a line plainly holds nothing to screen, as most results do, so that it can pass without being parsed. It must
 * end as an object does, or the next line could be a value inside it.
 */
export function isPlainlyHarmless(line: Buffer, conversation: Conversation): boolean {
  if (line.length > MAX_SKIMMED_BYTES || conversation.awaitsPinnedText) return false;
  const text = line.toString("latin1");
  return text.startsWith("{") && text.endsWith("}\n") && !MAY_MATTER.test(text);
}

/**
 * Compares a message or batch with the pins, and takes out the tools and instructions that the client must not see.
 * Answers to the gate's own requests go to `onOwnAnswer`. A gate that only watches changes nothing else.
 */
export function screen(
  text: string,
  gate: Gate,
  conversation: Conversation,
  onOwnAnswer?: (response: JsonObject) => void,
): Screened {
  const strict = parseJson(text);
  if (!strict.ok && strict.finding.code !== "duplicate-key") return "unreadable";
  const value: unknown = strict.ok ? strict.value : JSON.parse(text);
  const members = Array.isArray(value) ? value : [value];
  // Where a key is repeated, the client is sent the one reading that was screened.
  let changed = !strict.ok && gate.enforces;
  const kept: unknown[] = [];
  for (const member of members) {
    if (!isObject(member)) {
      if (gate.enforces && Array.isArray(member)) return "unreadable";
      kept.push(member);
    } else if (isOwnId(member.id) && member.method === undefined) {
      onOwnAnswer?.(member);
      changed = true;
    } else {
      const screened = screenMessage(member, gate, conversation);
      changed ||= gate.enforces && screened !== member;
      kept.push(gate.enforces ? screened : member);
    }
  }
  if (!changed) return "unchanged";
  try {
    return kept.length === 0 ? "dropped" : { text: JSON.stringify(Array.isArray(value) ? kept : kept[0]) };
  } catch {
    // JSON that is nested thousands deep cannot be written out again.
    return "unreadable";
  }
}

/** Gives the same object if nothing has to be taken out. */
function screenMessage(original: JsonObject, gate: Gate, conversation: Conversation): JsonObject {
  const message = withoutLookalikes(original, MESSAGE_KEYS);
  const { link } = conversation;
  if (message.method === LIST_CHANGED) link.tools?.announced(conversation);
  const question = message.method === undefined ? conversation.answered(message.id) : undefined;
  if (!isObject(message.result)) return message;
  let result = withoutLookalikes(message.result, RESULT_KEYS);
  const isGreeting = question?.kind === "greeting" || GREETING_KEYS.some((key) => key in result);
  const isRefused = (isGreeting || "tools" in result) && gate.enforces && !gate.admits(link);
  try {
    if (Array.isArray(result.tools)) {
      const verdicts = isRefused ? new Map() : link.tools?.takePage(result, question, conversation);
      const listed = result.tools;
      const tools = listed
        .filter((tool) => !verdicts || verdicts.get(nameOf(tool) as string)?.status === "pinned")
        .map((tool) => (verdicts ? withoutLookalikes(tool, TOOL_KEYS) : tool));
      if (listed.some((tool, index) => tool !== tools[index])) result = { ...result, tools };
    }
  } catch (error) {
    const objection = stateFailure(error);
    const eventId = link.session.note("message_refused", attribute(link.attribution, { objection }, gate.policy));
    return JSON.parse(refusalOf(pickFields({ id: message.id }, SERVER_SHAPE), objection, eventId));
  }
  if (isGreeting && (isRefused || !acceptsInstructions(result, gate, conversation)) && "instructions" in result) {
    result = { ...result, instructions: undefined };
  }
  return result === message.result ? message : { ...message, result };
}

/** If the pins cannot be read, the client still connects, and learns of the fault at its first call. */
function acceptsInstructions({ instructions }: JsonObject, { pins }: Gate, { link }: Conversation): boolean {
  try {
    return pins?.acceptsInstructions(instructions ?? undefined, link) ?? true;
  } catch {
    return false;
  }
}

/** Takes out each key that a lax client would read as one of `keys`, such as `Description`. */
function withoutLookalikes(object: JsonObject, keys: ReadonlyMap<string, string>): JsonObject {
  const isGenuine = (key: string): boolean => (keys.get(asLaxServerReads(key)) ?? key) === key;
  if (Object.keys(object).every(isGenuine)) return object;
  return Object.fromEntries(Object.entries(object).filter(([key]) => isGenuine(key)));
}

function byLaxReading(keys: readonly string[]): ReadonlyMap<string, string> {
  return new Map(keys.map((key) => [asLaxServerReads(key), key]));
}
