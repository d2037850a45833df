// Generated from registry/core/record.schema.json by "npm run generate". Do not edit.
import type { FieldKeywords } from "../field-rule.js";

export const RECORD_FIELDS: Record<string, FieldKeywords> = {
  "event_id": {
    "type": "string",
    "minLength": 1
  },
  "occurred_at": {
    "type": "string",
    "format": "timestamp"
  },
  "principal_id": {
    "type": "string",
    "minLength": 1
  },
  "event_type": {
    "type": "string",
    "minLength": 1
  },
  "tool_name": {
    "type": [
      "string",
      "null"
    ]
  },
  "outcome": {
    "type": "string",
    "enum": [
      "allowed",
      "denied",
      "deferred",
      "error"
    ]
  },
  "previous_hash": {
    "type": [
      "string",
      "null"
    ],
    "pattern": "^[0-9a-f]{64}(?:[0-9a-f]{32}){0,2}$"
  },
  "event_hash": {
    "type": "string",
    "pattern": "^[0-9a-f]{64}(?:[0-9a-f]{32}){0,2}$"
  },
  "anchor_witness": {
    "type": "null"
  }
};
