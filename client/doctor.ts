import { discoverModels, NO_MODEL_HELP } from '../config/discover';
import { describeWithMend, type Fault } from '../domain/models/call';
import { messageOf } from '../domain/errors';
import { findProvider } from '../domain/models/find-provider';
import { hasModels } from '../domain/models/seats';
import { AUTO } from '../domain/config/settings';
import type { Models } from '../providers/model';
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
  /** Also ask each model for a few tokens. Only that shows an empty balance, and at some providers a bad key. */
  call?: boolean;
}

const PROBE = { max_tokens: 16, silenceMs: 60_000 };

export async function examine(
  { archive, temporal }: Stores,
  { config, env }: Project,
  options: DoctorOptions = {},
): Promise<{ ok: boolean; checks: Check[] }> {
  const models = (await import('../providers/models')).createModels(env);
  try {
    const ids = options.models?.length ? options.models : await seatedModels(config);
    const checks: Check[] = [
      { name: 'config', ok: true, detail: config.path ?? 'none; the defaults apply' },
      {
        name: 'archive',
        ok: true,
        detail: `${env.MOOT_DATABASE_URL ? 'PostgreSQL' : 'SQLite'}, ${archive.encrypted ? '' : 'not '}encrypted`,
      },
      ...(await checkTemporal(temporal)),
      ...(await Promise.all(ids.map((id) => checkModel(config, models, id, options.call ?? false)))),
      ...(ids.length === 0 ? [{ name: 'models', ok: false, detail: NO_MODEL_HELP }] : []),
    ];
    return { ok: checks.every(({ ok }) => ok), checks };
  } finally {
    await models.close();
  }
}

async function seatedModels(config: Config): Promise<string[]> {
  const { settings } = config;
  if (!hasModels(settings)) return discoverModels(config);
  const named = Object.values(settings.seats).flatMap(({ model = [] }) => model);
  const routed = named.includes(AUTO) || !settings.seats.default?.model || settings.budget.on_exceed === 'downgrade';
  return [...new Set([...named, ...(routed ? Object.keys(settings.models) : [])])].filter((id) => id !== AUTO);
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

async function checkModel(config: Config, models: Models, id: string, call: boolean): Promise<Check> {
  const failed = (fault: Fault): Check => ({ name: id, ok: false, detail: describeWithMend('', fault).trim() });
  const found = findProvider(config.providers, id);
  if (!found.ok) return failed(found.fault);
  const { provider, model } = found;
  const checked = await models.check(provider, model);
  if (!checked.ok) return failed(checked.fault);
  if (!call) return { name: id, ok: true, detail: `no fault found at ${new URL(provider.base_url).host}` };

  const result = await models.complete(provider, {
    model,
    messages: [{ role: 'user', content: 'Say OK.' }],
    options: { max_tokens: PROBE.max_tokens },
    silenceMs: PROBE.silenceMs,
    signal: new AbortController().signal,
  });
  // A model that has more to say than the probe allows is working.
  const answered = result.ok || result.fault.kind === 'cut_off' || result.fault.kind === 'thought_too_long';
  return answered ? { name: id, ok: true, detail: 'answered' } : failed(result.fault);
}
