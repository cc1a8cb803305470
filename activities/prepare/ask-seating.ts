import { splitModelId, type Settings } from '../../domain/config/settings';
import type { DebateRecord } from '../../domain/debate/record';
import { hasEvidence } from '../../domain/evidence/case-file';
import { InputError } from '../../domain/errors';
import { describeWithMend, isUnavailable } from '../../domain/models/call';
import { findProvider } from '../../domain/models/find-provider';
import type { Provider } from '../../domain/models/provider';
import { lineupOf } from '../../domain/models/routing';
import { ANSWERER, EMBEDDER, WRITERS } from '../../domain/models/seats';
import type { AskInput } from '../../workflows/protocols/schemas';
import type { ModelChecks } from './model-checks';
import { warnOfUnpriced } from '../../domain/models/price';

export interface AskSeating extends Pick<DebateRecord, 'settings' | 'models'> {
  warnings: string[];
}

/**
 * An ask follows the caller's config as it is now, or else the debate's settings. But the models that wrote and checked
 * the result sit again, unless others are named: they have seen the documents already.
 */
export async function seatAsk(
  checks: ModelChecks,
  worker: { providers: Record<string, Provider>; settings: Settings },
  record: DebateRecord,
  { settings: given, models: named }: AskInput,
): Promise<AskSeating> {
  const { settings: then, turns, confidential } = record;
  const base = { ...(given ?? then), models: { ...then.models, ...given?.models } };
  const now = given ?? worker.settings;
  const facts: DebateRecord['models'] = {};
  const refusals = new Map<string, string>();

  async function refusalOf(id: string): Promise<string | undefined> {
    const found = findProvider(worker.providers, id);
    if (!found.ok) return describeWithMend(id, found.fault);
    if (confidential && !found.provider.trusted)
      return `${id}: the debate holds confidential context, and ${found.provider.name} is not trusted.`;
    const check = await checks.check(found.provider, splitModelId(id).model);
    if (!check.ok && isUnavailable(check.fault)) return describeWithMend(id, check.fault);
    facts[id] = await checks.facts(found.provider, id, base, check);
    return undefined;
  }

  /** Of the first lineup that has any, the models that can sit. */
  async function firstSeated(lineups: string[][]): Promise<string[]> {
    for (const lineup of lineups) {
      for (const id of lineup.filter((model) => !facts[model] && !refusals.has(model))) {
        const refusal = await refusalOf(id);
        if (refusal) refusals.set(id, refusal);
      }
      if (lineup.some((id) => facts[id])) return lineup.filter((id) => facts[id]);
    }
    return [];
  }

  const spoke = turns.filter(({ round }) => round > 0).map(({ seat }) => seat);
  const writer = WRITERS.find((seat) => spoke.includes(seat)) ?? spoke.at(-1) ?? 'default';
  const lineup = (seat: string, settings: Settings): string[] => lineupOf(seat, 'fact_heavy', settings);
  const chosen = named?.length
    ? lineup(ANSWERER, { ...base, seats: { [ANSWERER]: { model: named } } })
    : base.seats[ANSWERER]?.model && lineup(ANSWERER, base);
  const usual = [lineup(writer, then), lineup(writer, now), ...WRITERS.map((seat) => lineup(seat, now))];
  const answerers = await firstSeated(chosen ? [chosen] : usual);
  if (answerers.length === 0) {
    throw new InputError(
      `No model can answer. ${[...refusals.values()].join(' ')} Name one with -m, or under seats.${ANSWERER} in moot.yaml.`,
    );
  }
  const warnings = [...refusals.values()].map((refusal) => `Not seated: ${refusal}`);

  const checksClaims = hasEvidence(record) && !named?.length;
  const grounders = await firstSeated([checksClaims ? lineup('grounder', then) : [], answerers]);
  const unpriced = base.budget.max_cost === undefined ? [] : Object.keys(facts).filter((id) => !facts[id]?.price);
  warnings.push(...warnOfUnpriced(unpriced));

  const { default: shared, [writer]: asWriter, [ANSWERER]: own, grounder, [EMBEDDER]: embedder } = base.seats;
  const seats = {
    default: { ...shared, model: answerers },
    [ANSWERER]: { ...(!chosen && asWriter), ...own, model: answerers },
    grounder: { ...grounder, model: grounders },
    ...(embedder && { [EMBEDDER]: embedder }),
  };
  return { settings: { ...base, seats }, models: facts, warnings };
}
