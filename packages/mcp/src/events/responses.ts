import { CONTAINER, type Fields } from "../wire/fields.js";

/** How a call ended: a `call_result` record's `output_disposition`. */
export type Disposition =
  "returned" | "tool_error" | "protocol_error" | "cancelled" | "input_required" | "task_started" | "unanswered";

/** What a server's message says of the request it answers; undefined if it is no response. */
export function readDisposition(fields: Fields): Disposition | undefined {
  if (fields.method) return undefined;
  // Some libraries send `"error": null` beside a result.
  if ((fields.error?.at(-1) ?? null) !== null) return "protocol_error";
  if (!fields.result) return undefined;
  const resultType = fields.resultType?.at(-1);
  if (resultType === "input_required") return "input_required";
  // Revision 2025-11-25 has no `resultType`, and marks a task by its `task` member.
  if (resultType === "task" || (resultType === undefined && fields.task?.at(-1) === CONTAINER)) return "task_started";
  return fields.isError?.at(-1) === true ? "tool_error" : "returned";
}
