import { z } from 'zod';
import { variableNameSchema, webUrlSchema } from './access';
import { durationSchema } from './duration';

export const MAX_TOOLS = 50;

export const toolEntrySchema = z.strictObject({
  command: z
    .array(z.string().regex(/^[^\0]{0,10000}$/, 'expected text of up to 10,000 characters'), {
      error: 'expected a program and its arguments as a list, such as [node, crm.js]',
    })
    .min(1)
    .max(100)
    .optional()
    .describe("A server on stdio: its program and arguments. It starts in the config's folder, with no shell."),
  env: z
    .array(variableNameSchema, { error: "expected a list of variables' names, such as [CRM_TOKEN]" })
    .max(100)
    .default([])
    .describe('The variables that `command` gets beside PATH.'),
  url: webUrlSchema.optional().describe('A server on Streamable HTTP, in place of `command`.'),
  api_key_env: variableNameSchema.optional().describe('The variable that holds the key for `url`.'),
  api_key_header: z
    .string()
    .regex(/^[\w-]{1,64}$/, "expected a header's name")
    .optional()
    .describe('The header that carries the key. Default: `Authorization: Bearer`.'),
  allow: z
    .array(z.string().min(1).max(128), { error: 'list the tools that seats may call, such as allow: [find_account]' })
    .min(1)
    .max(MAX_TOOLS)
    .describe("The server's tools that seats may call. No other is offered."),
  seats: z.array(z.string()).min(1).max(50).optional().describe('Who may call them. Default: every speaker.'),
  trusted: z.boolean().default(false).describe("It may be called in a debate that holds a client's context."),
  timeout: durationSchema
    .default('30s')
    .describe("The longest that a call may take, with the server's start. 5m at most."),
});
export type ToolEntry = z.infer<typeof toolEntrySchema>;

/** An MCP server, ready to reach. It stays in the worker: its command, URL and variables may all hold keys. */
export interface ToolServer extends ToolEntry {
  name: string;
  cwd: string;
  /** PATH, and those of `env` and `api_key_env` that are set. */
  variables: Record<string, string>;
}

/** A tool that a debate may use. */
export const grantSchema = z.object({
  /** What models call it. */
  name: z.string(),
  server: z.string(),
  /** What its server calls it. */
  tool: z.string(),
  /** Absent: every speaker. */
  seats: z.array(z.string()).optional(),
});
export type ToolGrant = z.infer<typeof grantSchema>;

/** A tool keeps its own name, unless that is `reserved` or another server has it too. Providers allow only letters, digits, `_` and `-` in one. */
export function grantsOf(servers: ToolServer[], reserved: string[]): ToolGrant[] {
  const plain = (name: string): string =>
    name
      .replace(/[^\w-]/g, '_')
      .replace(/^[\d-]/, '_$&')
      .slice(0, 60);
  const all = servers.flatMap(({ name, allow, seats }) =>
    [...new Set(allow)].map((tool) => ({ server: name, tool, ...(seats && { seats }) })),
  );
  const own = [...reserved, ...all.map(({ tool }) => plain(tool))];
  const taken = new Set(reserved);
  return all.map((grant) => {
    const isShared = own.indexOf(plain(grant.tool)) !== own.lastIndexOf(plain(grant.tool));
    const wanted = plain(isShared ? `${grant.server}_${grant.tool}` : grant.tool);
    let name = wanted;
    for (let copy = 2; taken.has(name); copy++) name = `${wanted}_${copy}`;
    taken.add(name);
    return { name, ...grant };
  });
}

/** A speaker has the tools that name no seat. Any seat has those that name it. */
export function isGranted({ seats }: Pick<ToolGrant, 'seats'>, seat: string, speaks: boolean): boolean {
  return seats ? seats.includes(seat) : speaks;
}

const SECRET_NAME = /key|token|secret|pass|pwd|auth|credential/i;
const MIN_SECRET = 8;

/** What must never be repeated: its key, variables named like one, and such values in its URL or command. */
export function secretsOfServer({ variables, api_key_env, url = '', command = [] }: ToolServer): string[] {
  const named = Object.entries(variables).filter(([name]) => name === api_key_env || SECRET_NAME.test(name));
  const line = [url, ...command, ...Object.values(variables)].join(' ');
  const settings = [...line.matchAll(/(?<![\w-])(?:-[\w-]+ |[\w-]+=)(?=([^\s&]+))/g)].filter(([name]) =>
    SECRET_NAME.test(name),
  );
  const passwords = line.matchAll(/:\/\/[^\s:@/]*:([^\s@/]+)@/g);
  return [...named, ...settings, ...passwords]
    .map(([, secret = '']) => secret.trim())
    .filter(({ length }) => length >= MIN_SECRET);
}
