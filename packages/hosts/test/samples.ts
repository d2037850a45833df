export const LAUNCHER = { node: "/opt/node", script: "/opt/cli/bin/audit-record.js" };

export const DESKTOP = `{
    "globalShortcut": "",
    "mcpServers": {
        "files": {
            "command": "npx",
            "args": [
                "-y",
                "server-filesystem",
                "C:\\\\notes\\u00e9"
            ],
            "env": { "TOKEN": "SECRET" }
        },
        "bare": {"command":"uvx"},
        "-odd name": { "args": [], "command": "\\/bin\\/odd" },
        "crm": {
            "serverUrl": "https://crm.example/SECRET/mcp",
            "type": "streamable-http",
            "env": { "KEPT": "1" },
            "headers": { "Authorization": "Bearer SECRET", "X-A_b": "1", "X-A-b": "2" }
        }
    },
    "projects": { "/work": { "mcpServers": { "files": { "type": "stdio", "command": "db", "args": ["--password=SECRET"] } } } }
}
`;

export const VS_CODE = `// Servers of this workspace.
{
	"inputs": [{ "id": "key", "type": "promptString" },],
	"servers": {
		"files": {
			"type": "stdio",
			"command": "npx", // needs Node.js
			"args": [ /* first */ "-y", // yes
				"\${workspaceFolder}", ],
		},
		/* The CRM. */
		"crm": {
			"type": "http",
			"url": "https://\${env:CRM_HOST}/mcp", // production
			"headers": {
				// Ask the administrator.
				"X-Key": "\${input:key}",
			},
		},
	},
}`;

export const CODEX = `model = "o3" # the default
mcp_servers.dotted.command = 'uvx'
mcp_servers.dotted.env.TOKEN = "SECRET"
mcp_servers.inline = { command = "uvx", args = ["time"] }
mcp_servers.web = { url = "https://web.example/mcp", http_headers = { "X-Key" = "SECRET" } }
mcp_servers.dots.http_headers.A = "SECRET"
mcp_servers.dots.url = "https://dots.example/mcp"
mcp_servers.dots.http_headers.'B' = "SECRET"

[mcp_servers."my.files"]
  command = 'C:\\tools\\npx.cmd' # Windows
  args = [
    # No questions.
    "-y",
    """server-filesystem""",
  ]

[mcp_servers.crm]
url = "https://crm.example/mcp"
bearer_token_env_var = "CRM_TOKEN" # from the vault
tool_timeout_sec = 20

[[profiles]]
name = "x"

[mcp_servers.crm.http_headers]
X-Region = "SECRET"
`;

/** Wrapping has to remove these tables, so only the backup knows their layout. */
export const CODEX_INHERITED = `[mcp_servers.a]
env_http_headers = {X-Key="KEY"}
url = "https://a.example/mcp"

[mcp_servers.b]
url = "https://b.example/mcp"
bearer_token_env_var = 'TOKEN'
http_headers = {}

[mcp_servers.b.env_http_headers] # inherited
X-One = "ONE"
X-Two = "TWO"

[mcp_servers]
c = { env_http_headers.A = "A", env_http_headers.B = "B", url = "https://c.example/mcp" }
`;
