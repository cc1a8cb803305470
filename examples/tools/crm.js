// A fictional CRM, as an MCP server on stdio.
const { McpServer } = require('@modelcontextprotocol/sdk/server/mcp.js');
const { StdioServerTransport } = require('@modelcontextprotocol/sdk/server/stdio.js');
const { z } = require('zod');

const ACCOUNTS = [
  { name: 'Harbour', annual_revenue_usd: 412000, renews: '2027-03-31', seats_bought: 300, seats_used: 171 },
  { name: 'Kestrel', annual_revenue_usd: 96000, renews: '2027-09-30', seats_bought: 60, seats_used: 58 },
];

const server = new McpServer({ name: 'crm', version: '1.0.0' });
server.registerTool(
  'find_account',
  { description: "Gives a customer's revenue, renewal date and use.", inputSchema: { name: z.string() } },
  ({ name }) => {
    const found = ACCOUNTS.filter((account) => name.toLowerCase().includes(account.name.toLowerCase()));
    return found.length > 0
      ? { content: [{ type: 'text', text: JSON.stringify(found) }] }
      : { content: [{ type: 'text', text: 'No account has that name.' }], isError: true };
  },
);
server.connect(new StdioServerTransport());
