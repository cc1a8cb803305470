import { discoverModels, NO_MODEL_HELP, withDiscovered } from '../config/discover';
import { toMillis } from '../domain/config/duration';
import { briefSchema, DEFAULT_PROTOCOL } from '../domain/debate/brief';
import type { ModelFacts } from '../domain/models/facts';
import { describeWithMend, type Fault } from '../domain/models/call';
import { messageOf } from '../domain/errors';
import { findProvider } from '../domain/models/find-provider';
import { lineupOf } from '../domain/models/routing';
import { hasModels, optionsOf } from '../domain/models/seats';
import { AUTO } from '../domain/config/settings';
import { factsOf } from '../providers/facts';
import type { Models } from '../providers/model';
import { probe } from '../providers/probe';
import { findProtocol, loadProtocols } from '../loader/protocols';
import type { Rules } from '../workflows/protocols/definition';
import { demandOn, describeFit, type Demand } from '../workflows/planning/allowance';
import { estimateDebate, type Estimate } from '../workflows/planning/estimate';
import { resolveSettings, spreadModels } from '../workflows/protocols/seats';
import type { Project } from './project';
import type { Stores } from './stores';
import type { Temporal } from './temporal/temporal';
import type { Config } from '../domain/config/config';

export interface Check {
  name: string;
  ok: boolean;
  detail: string;
}

export interface DoctorOptions {
  /** Check these in place of the config's. */
  models?: string[];
  /** Also try a schema, a tool call and the cap on each model. Only that shows an empty balance or the key's limits. */
  call?: boolean;
  /** Also test the grounder's first model, or else each of `models`, on the built-in claims. */
  grounder?: boolean;
}

export async function examine(
  { archive, temporal }: Stores,
  { config, env, home }: Project,
  options: DoctorOptions = {},
): Promise<{ ok: boolean; checks: Check[] }> {
  const models = (await import('../providers/models')).createModels(env);
  try {
    const ids = options.models?.length ? options.models : await seatedModels(config);
    const { usual, checks: protocols } = await checkProtocols({ config, home });
    const estimate = usual && usualDebate(usual, config, ids, Boolean(options.models?.length));
    const checks: Check[] = [
      { name: 'config', ok: true, detail: config.path ?? 'none; the defaults apply' },
      {
        name: 'archive',
        ok: true,
        detail: `${env.MOOT_DATABASE_URL ? 'PostgreSQL' : 'SQLite'}, ${archive.encrypted ? '' : 'not '}encrypted`,
      },
      ...protocols,
      ...(await checkTemporal(temporal)),
      ...(await Promise.all(
        ids.map((id) => checkModel(config, models, id, estimate && demandOn(id, estimate), options.call ?? false)),
      )),
      ...(await checkTools(config, env)),
      ...(ids.length === 0 ? [{ name: 'models', ok: false, detail: NO_MODEL_HELP }] : []),
    ];
    const seated = lineupOf('grounder', 'structured', config.settings);
    const grounders = options.models?.length ? ids : [...seated, ...ids].slice(0, 1);
    for (const id of options.grounder ? grounders : []) {
      checks.push(await (await import('./grounder-test')).testGrounder(config, home, models, id));
    }
    return { ok: checks.every(({ ok }) => ok), checks };
  } finally {
    await models.close();
  }
}

/** A check for each of the config's files, and the default protocol if it can be had. */
async function checkProtocols(project: Pick<Project, 'config' | 'home'>): Promise<{ usual?: Rules; checks: Check[] }> {
  const { found, problems } = await loadProtocols(project);
  const usual = await findProtocol(project, project.config.protocol ?? DEFAULT_PROTOCOL).catch((error: unknown) => {
    if (problems.length === 0) problems.push(messageOf(error));
  });
  const sound = found.flatMap(({ definition: { name }, built }) =>
    built
      ? { name: 'protocol', ok: true, detail: `${name}, from ${built.bundle.file}, ${built.hash.slice(0, 12)}` }
      : [],
  );
  return {
    usual: usual?.definition,
    checks: [...sound, ...problems.map((detail) => ({ name: 'protocol', ok: false, detail }))],
  };
}

async function seatedModels(config: Config): Promise<string[]> {
  const { settings } = config;
  if (!hasModels(settings)) return discoverModels(config);
  const named = Object.values(settings.seats).flatMap(({ model = [] }) => model);
  const routed = named.includes(AUTO) || !settings.seats.default?.model || settings.budget.on_exceed === 'downgrade';
  return [...new Set([...named, ...(routed ? Object.keys(settings.models) : [])])].filter((id) => id !== AUTO);
}

/** A plain question with no sources, which is the least that a debate asks. */
function usualDebate(protocol: Rules, { settings }: Config, ids: string[], named: boolean): Estimate | undefined {
  if (ids.length === 0) return undefined;
  const seated = named
    ? spreadModels(settings, protocol, ids)
    : hasModels(settings)
      ? settings
      : withDiscovered(settings, ids);
  return estimateDebate(
    protocol,
    briefSchema.parse({ question: 'Should we?', sources: [] }),
    resolveSettings(protocol, seated),
  );
}

async function checkTemporal(temporal: Temporal): Promise<Check[]> {
  const { NoWorkerError } = await import('./temporal/connection');
  try {
    const { target } = await temporal.connect();
    const worker = await temporal.hasWorker();
    return [
      {
        name: 'temporal',
        ok: true,
        detail: `${target.address}, namespace ${target.namespace}${temporal.locator.isExternal() ? '' : ', embedded'}`,
      },
      { name: 'worker', ok: worker, detail: worker ? 'taking work' : new NoWorkerError().message },
    ];
  } catch (error) {
    return [{ name: 'temporal', ok: false, detail: messageOf(error) }];
  }
}

/** Starts each server and lists its tools. None is called. */
async function checkTools({ tools = [] }: Config, env: NodeJS.ProcessEnv): Promise<Check[]> {
  if (tools.length === 0) return [];
  const servers = new (await import('../providers/tools/servers')).ToolServers(env);
  const checks = tools.map(async (server): Promise<Check> => {
    const { problems } = await servers.list(server);
    const detail = problems.join(' ') || `It has ${server.allow.join(', ')}.`;
    return { name: `tools.${server.name}`, ok: problems.length === 0, detail };
  });
  return Promise.all(checks).finally(() => servers.close());
}

async function checkModel(
  { providers, settings }: Config,
  models: Models,
  id: string,
  demand: Demand | undefined,
  call: boolean,
): Promise<Check> {
  const failed = (fault: Fault): Check => ({ name: id, ok: false, detail: describeWithMend('', fault).trim() });
  const found = findProvider(providers, id);
  if (!found.ok) return failed(found.fault);
  const { provider, model } = found;
  const check = await models.check(provider, model);
  if (!check.ok) return failed(check.fault);

  const { timeout, think, context_tokens, keep_alive, max_tokens } = optionsOf('default', id, settings);
  const options = { think, context_tokens, keep_alive, max_tokens };
  const tried = call ? await probe(models, provider, { model, options, silenceMs: toMillis(timeout) }) : undefined;
  if (tried?.ok === false) return failed(tried.fault);

  const facts = await factsOf(models, { provider, id, check }, settings);
  const fit = demand?.calls ? describeFit(demand, facts) : undefined;
  const findings = tried?.findings ?? [`No fault found at ${new URL(provider.base_url).host}.`];
  // Without a request, the provider has had no chance to state its limits.
  const said = call || fit?.fits === false ? fit?.detail : undefined;
  return {
    name: id,
    ok: fit?.fits ?? true,
    detail: [...findings, ...describeFacts(facts), said].filter(Boolean).join(' '),
  };
}

function describeFacts({ context_tokens, price }: ModelFacts): string[] {
  const listed = price?.as_of ? ', by the catalogue' : '';
  return [
    context_tokens ? `Its window is ${context_tokens.toLocaleString('en-US')} tokens.` : '',
    price ? `A million tokens cost $${price.input} in and $${price.output} out${listed}.` : '',
  ];
}
