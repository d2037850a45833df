// Generated from registry/extensions/runtime-security.json by "npm run generate". Do not edit.
import type { ExtensionEntry } from "@audit-record/core";

export const entry = {
  "$schema": "https://json-schema.org/draft/2020-12/schema",
  "title": "Runtime security",
  "description": "What a runtime policy decided about a tool whose surface may have drifted from the approved one.",
  "type": "object",
  "required": [
    "drift_status",
    "severity",
    "quarantine_decision",
    "policy_id"
  ],
  "properties": {
    "drift_status": {
      "type": "string",
      "enum": [
        "none",
        "observed",
        "confirmed"
      ],
      "description": "The evidence of drift: none, a change that is only observed, or a change confirmed to matter to policy. A consumer treats a value that it does not know as absent."
    },
    "severity": {
      "type": "string",
      "enum": [
        "info",
        "low",
        "medium",
        "high"
      ],
      "description": "How serious the finding is, from info up to high."
    },
    "quarantine_decision": {
      "type": "string",
      "enum": [
        "release",
        "hold",
        "quarantine"
      ],
      "description": "What the runtime did: let the event proceed, hold it for review, or quarantine it."
    },
    "policy_id": {
      "type": "string",
      "pattern": "^[\\s\\S]+/[^/@]+@[\\s\\S]",
      "description": "The policy that decided, as <scope>/<name>@<revision> with no part empty."
    },
    "evidence_hash": {
      "type": "string",
      "format": "digest",
      "description": "A commitment to evidence that is kept elsewhere, as <algorithm>:<hex>. It is hashed with the record but never resolved."
    }
  },
  "examples": [
    {
      "drift_status": "none",
      "severity": "info",
      "quarantine_decision": "release",
      "policy_id": "example.org/tool-drift@1"
    },
    {
      "drift_status": "confirmed",
      "severity": "high",
      "quarantine_decision": "quarantine",
      "policy_id": "urn:example:security/tool-drift@2",
      "evidence_hash": "sha256:ee8250fb76e094b34b471f13a73dbbe51d1ae142e9df59d7c0d31ec20f0a0a8e"
    }
  ],
  "x-registration": {
    "type": "runtime-security",
    "status": "registered",
    "reference": "https://github.com/notboatanchor/audit-record-contract",
    "eventTypes": {
      "tool_call": "A call meets the runtime policy.",
      "policy_evaluation": "A policy is evaluated apart from any call."
    },
    "outcomeBinding": {
      "field": "quarantine_decision",
      "values": {
        "hold": [
          "deferred",
          "denied"
        ],
        "quarantine": [
          "deferred",
          "denied"
        ]
      }
    }
  }
} as ExtensionEntry;
