// Generated from registry/extensions/admission-control.json by "npm run generate". Do not edit.
import type { ExtensionEntry } from "@audit-record/core";

export const entry = {
  "$schema": "https://json-schema.org/draft/2020-12/schema",
  "title": "Admission control",
  "description": "Whether a tool server was cleared for use, and on what grounds.",
  "type": "object",
  "required": [
    "server_id",
    "clearance_decision"
  ],
  "properties": {
    "server_id": {
      "type": "string",
      "description": "The tool server that was judged."
    },
    "clearance_decision": {
      "type": "string",
      "enum": [
        "admitted",
        "denied",
        "deferred"
      ],
      "description": "The gate's verdict on the server."
    },
    "clearance_level": {
      "type": "string",
      "description": "The sensitivity class that the server's attestation resolved to."
    },
    "trust_root_id": {
      "type": "string",
      "description": "The trust root that the attestation was checked against."
    },
    "assertion_uri": {
      "type": "string",
      "description": "Where the attestation was obtained."
    },
    "assertion_serial": {
      "type": "string",
      "description": "Which issue of the attestation was used."
    },
    "requested_tool": {
      "type": "string",
      "description": "The tool that the event tried to call."
    },
    "tool_allowlist_scope": {
      "type": "string",
      "format": "word-set",
      "description": "The tools that the server may offer. The empty string permits none."
    }
  },
  "examples": [
    {
      "server_id": "files.example.org",
      "clearance_decision": "admitted"
    },
    {
      "server_id": "files.example.org",
      "clearance_decision": "denied",
      "clearance_level": "internal",
      "trust_root_id": "example-root-1",
      "assertion_uri": "https://files.example.org/attestation",
      "assertion_serial": "17",
      "requested_tool": "delete_file",
      "tool_allowlist_scope": "list_files read_file"
    }
  ],
  "x-registration": {
    "type": "admission-control",
    "status": "registered",
    "reference": "https://github.com/modelcontextprotocol/modelcontextprotocol/pull/2809",
    "eventTypes": {
      "tool_call": "A call meets the gate.",
      "server_discovery": "A server is checked for the first time.",
      "admission_recheck": "A server is checked again."
    },
    "outcomeBinding": {
      "field": "clearance_decision",
      "values": {
        "admitted": [
          "allowed"
        ],
        "denied": [
          "denied"
        ],
        "deferred": [
          "deferred"
        ]
      }
    }
  }
} as ExtensionEntry;
