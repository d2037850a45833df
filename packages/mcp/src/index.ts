export { auditConnections, auditTransport } from "./wrapper/audit-transport.js";
export type { AuditOptions, AuthInfo, EventContext, EventDescription, McpTransport } from "./wrapper/types.js";
