// Generated from registry/extensions/call-evidence.json by "npm run generate". Do not edit.
import type { ExtensionEntry } from "@audit-record/core";

export const entry = {
  "$schema": "https://json-schema.org/draft/2020-12/schema",
  "title": "Call evidence",
  "description": "A salted commitment to a call's arguments or result, whose bytes are kept outside the chain so that they can be erased. The record of an erasure commits to the list of what it destroyed.",
  "type": "object",
  "required": [],
  "properties": {
    "payload_commitment": {
      "type": [
        "string",
        "null"
      ],
      "pattern": "^sha256:[0-9a-f]{64}$",
      "description": "The SHA-256 of 32 random bytes followed by the bytes kept. It is null if nothing was kept."
    },
    "payload_state": {
      "type": "string",
      "enum": [
        "whole",
        "cut",
        "not-kept"
      ],
      "description": "Whether all of the payload was kept, only its beginning, or none of it."
    },
    "payload_redacted": {
      "type": "boolean",
      "description": "Whether members were removed from the payload before it was kept."
    },
    "erased_by": {
      "type": "string",
      "enum": [
        "event",
        "principal",
        "age"
      ],
      "description": "How an erasure chose its payloads."
    },
    "erased_count": {
      "type": "string",
      "pattern": "^[0-9]+$",
      "description": "How many payloads an erasure destroys, in decimal."
    },
    "erased_list": {
      "type": "string",
      "pattern": "^sha256:[0-9a-f]{64}$",
      "description": "The SHA-256 of the list of the commitments whose payloads an erasure destroys. Each is followed by a line feed."
    }
  },
  "examples": [
    {
      "payload_commitment": "sha256:5c1f0d6e8a3b47f29e64c0b1d7a85f3e2b9c4d6071e8f5a3c2d1b0a9f8e7d6c5",
      "payload_state": "whole",
      "payload_redacted": false
    },
    {
      "payload_commitment": null,
      "payload_state": "not-kept",
      "payload_redacted": false
    },
    {
      "erased_by": "age",
      "erased_count": "0",
      "erased_list": "sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"
    }
  ],
  "x-registration": {
    "type": "call-evidence",
    "status": "provisional",
    "reference": "https://github.com/notboatanchor/audit-record-contract",
    "eventTypes": {
      "tool_call": "A tool is called, and the record commits to its arguments.",
      "prompt_get": "A prompt is fetched, and the record commits to its arguments.",
      "resource_read": "A resource is read, and the record commits to any arguments.",
      "call_result": "A call ends, and the record commits to its result or error.",
      "evidence_erased": "Payloads are about to be destroyed, with their salts."
    }
  }
} as ExtensionEntry;
