// A server of revision 2026-07-28, whose one tool asks for a word before it answers.
import { inputRequired, McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

serveStdio(() => {
  const server = new McpServer({ name: "modern", version: "1" });
  server.registerTool("confirm", {}, ({ mcpReq }) => {
    const word = mcpReq.inputResponses?.ask?.content.word;
    if (word) return { content: [{ type: "text", text: word }] };
    const requestedSchema = { type: "object", properties: { word: { type: "string" } } };
    return inputRequired({ inputRequests: { ask: inputRequired.elicit({ message: "SECRET?", requestedSchema }) } });
  });
  return server;
});
