// Lookups on the MCP servers of the worker's config.
import { Context } from '@temporalio/activity';
import type { ToolGrant, ToolServer } from '../../domain/config/tools';
import type { DebateRecord } from '../../domain/debate/record';
import type { Spend } from '../../domain/models/budget';
import type { Tool } from '../../domain/models/call';
import { rowsIn } from '../../sources/tool-result';
import { rulesOf } from '../../workflows/protocols';
import { sizeReading } from '../../workflows/planning/sizing';
import type { Services } from '../dependencies';
import { rowsWithin, type LookupResult } from './look-up';

interface Asking {
  profile: string;
  confidential: boolean;
}

export interface ListRequest extends Asking {
  id: string;
  grants: ToolGrant[];
}

export interface Listing {
  /** Under the names that models call them by. */
  tools: Tool[];
  warnings: string[];
  /** These two stand in for those of a reading plan, in a debate with no sources. */
  lookupTokens: number;
  spare?: Spend;
}

export interface ToolRequest extends Asking {
  grant: ToolGrant;
  arguments: Record<string, unknown>;
  /** The most that the result may add to a prompt. */
  tokens: number;
}

/** The config has the last word at each call, so a tool that was withdrawn is not called by an open debate. */
async function serverFor(
  { profiles }: Services,
  { profile, confidential }: Asking,
  name: string,
): Promise<ToolServer | string> {
  const { config } = await profiles.get(profile).catch(() => ({ config: undefined }));
  const server = config?.tools?.find((one) => one.name === name);
  if (!server) return `The server ${name} is no longer in the worker's config.`;
  return confidential && !server.trusted ? `The server ${name} is not trusted.` : server;
}

export async function listTools(services: Services, request: ListRequest): Promise<Listing> {
  const record = (await services.archive.record(request.id)) as DebateRecord;
  const { lookupTokens, spare } = sizeReading({ ...record, protocol: rulesOf(record) }, { tokens: 0 });
  const listed = await Promise.all(
    [...new Set(request.grants.map(({ server }) => server))].map(async (name) => {
      const server = await serverFor(services, request, name);
      if (typeof server === 'string') return { tools: [], problems: [server] };
      const { tools, problems } = await (
        await services.toolServers()
      ).list(server, Context.current().cancellationSignal);
      const granted = request.grants
        .filter((grant) => grant.server === name)
        .flatMap((grant) =>
          tools.filter((tool) => tool.name === grant.tool).map((tool) => ({ ...tool, name: grant.name })),
        );
      return { tools: granted, problems };
    }),
  );
  const warnings = listed.flatMap(({ problems }) => problems.map((problem) => `A tool was not offered. ${problem}`));
  return { tools: listed.flatMap(({ tools }) => tools), warnings, lookupTokens, spare };
}

/** Whatever the server does, this gives a result, so that Temporal does not call it again. */
export async function callTool(services: Services, request: ToolRequest): Promise<LookupResult & { warning?: string }> {
  const { server: name, tool } = request.grant;
  const failed = (warning: string): LookupResult & { warning: string } => ({
    rows: [],
    note: 'Error: The tool failed, and gave nothing. Go on without it.',
    warning,
  });
  const server = await serverFor(services, request, name);
  if (typeof server === 'string') return failed(server);
  if (!server.allow.includes(tool)) return failed(`${tool} is no longer allowed on the server ${name}.`);

  const servers = await services.toolServers();
  const called = await servers.call(server, tool, request.arguments, Context.current().cancellationSignal);
  if (called.outcome !== 'answered')
    return called.outcome === 'failed' ? failed(called.message) : { rows: [], note: `Error: ${called.message}` };

  const { texts, omitted } = called;
  const all = function* (): Generator<string> {
    for (const text of texts) yield* rowsIn(text);
  };
  const { rows, cut } = rowsWithin(all(), request.tokens);
  const notes = [
    rows.length === 0 && 'The tool returned no text.',
    cut && `Only the first ${rows.length} rows are shown. Ask for less.`,
    omitted.length > 0 && `Left out, as it is not text: ${omitted.join(', ')}.`,
  ];
  return { rows, note: notes.filter(Boolean).join(' ') || undefined };
}
