// Generated from registry/extensions/caller-governance.json by "npm run generate". Do not edit.
import type { ExtensionEntry } from "@audit-record/core";

export const entry = {
  "$schema": "https://json-schema.org/draft/2020-12/schema",
  "title": "Caller governance",
  "description": "Who made a call, on whose behalf and for what purpose. An optional field is absent if the producer does not record it, and null if it does but the event had no value for it.",
  "type": "object",
  "required": [
    "purpose_declared"
  ],
  "properties": {
    "purpose_declared": {
      "type": "string",
      "description": "The purpose that the caller gave at the time of the event."
    },
    "session_id": {
      "type": [
        "string",
        "null"
      ],
      "description": "The session that the event belongs to."
    },
    "invoked_by_principal_id": {
      "type": [
        "string",
        "null"
      ],
      "description": "The principal that delegated the call to this one."
    },
    "flagged": {
      "type": [
        "boolean",
        "null"
      ],
      "description": "Whether the event was marked for attention."
    },
    "sources_touched": {
      "type": [
        "string",
        "null"
      ],
      "format": "string-set",
      "description": "The data sources that the call reached. An empty set is written as null."
    },
    "sensitivity_encountered": {
      "type": [
        "string",
        "null"
      ],
      "description": "The sensitivity class of the data that the call met."
    },
    "output_disposition": {
      "type": [
        "string",
        "null"
      ],
      "description": "What was done with the call's output."
    },
    "human_actor_id": {
      "type": [
        "string",
        "null"
      ],
      "description": "The person who stands behind the principal."
    }
  },
  "examples": [
    {
      "purpose_declared": "month end"
    },
    {
      "purpose_declared": "answer a refund request",
      "session_id": "s-42",
      "invoked_by_principal_id": null,
      "flagged": false,
      "sources_touched": "[\"billing\",\"crm\"]",
      "sensitivity_encountered": "internal",
      "output_disposition": "returned",
      "human_actor_id": "user-7"
    }
  ],
  "x-registration": {
    "type": "caller-governance",
    "status": "registered",
    "reference": "https://github.com/notboatanchor/audit-record-contract",
    "eventTypes": {
      "tool_call": "A tool is called.",
      "session_start": "A session begins.",
      "session_close": "A session is closed.",
      "session_expired": "A session runs out of time.",
      "session_rejected_closed": "A request is refused because its session is closed.",
      "persona_create": "A governed identity is created.",
      "persona_revoke": "A governed identity is revoked.",
      "resource_read": "A resource is read. Added by audit-record; the reference implementation does not use it.",
      "prompt_get": "A prompt is fetched. Added by audit-record; the reference implementation does not use it.",
      "call_result": "An earlier call ends. Added by audit-record; the reference implementation does not use it.",
      "call_decision": "The hold on an earlier call ends. Added by audit-record; the reference implementation does not use it.",
      "message_refused": "A gate refuses a message in which it can find no call. Added by audit-record; the reference implementation does not use it.",
      "trail_pruned": "The oldest records of the trail are about to be removed. Added by audit-record; the reference implementation does not use it.",
      "audit_gap": "The recorder reports that it lost events. Added by audit-record; the reference implementation does not use it."
    }
  }
} as ExtensionEntry;
