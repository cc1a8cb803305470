import type { Brief } from '../../domain/debate/brief';
import type { ToolGrant } from '../../domain/config/tools';
import { hasEvidence } from '../../domain/evidence/case-file';
import { describeWithMend, isUnavailable, type Fault } from '../../domain/models/call';
import { InputError } from '../../domain/errors';
import type { ModelFacts } from '../../domain/models/facts';
import { findProvider } from '../../domain/models/find-provider';
import type { Provider } from '../../domain/models/provider';
import { lineupOf } from '../../domain/models/routing';
import { demandOn, overQuota } from '../../workflows/planning/allowance';
import type { Rules } from '../../workflows/protocols/definition';
import { estimateDebate } from '../../workflows/planning/estimate';
import { optionalSeatsOf, seatsOf, staffOf } from '../../workflows/protocols/seats';
import { splitModelId, type Settings } from '../../domain/config/settings';
import type { ModelChecks } from './model-checks';
import { warnOfUnpriced } from '../../domain/models/price';

interface Plan {
  protocol: Rules;
  settings: Settings;
  brief: Brief;
  tools: ToolGrant[];
  /** A retry needs only the calls that are left. */
  resumed: boolean;
  confidential: boolean;
  providers: Record<string, Provider>;
}

export interface Preflight {
  unavailable: Record<string, Fault>;
  warnings: string[];
  models: Record<string, ModelFacts>;
}

/** Finds, before anything is spent, a seat that could never be filled. An outage is left for the debate to ride out. */
export async function preflight(checks: ModelChecks, plan: Plan): Promise<Preflight> {
  const { settings, providers } = plan;
  const lineups = seatsOf(plan.protocol, settings, hasEvidence(plan)).map((seat) => ({
    seat,
    models: clearedModels(seat, plan),
  }));
  const staff = staffOf(plan.protocol, plan.brief, settings).flatMap((seat) => staffModels(seat, plan));
  const seated = [...new Set([...lineups.flatMap(({ models }) => models), ...staff])];

  const unavailable: Record<string, Fault> = {};
  const models: Preflight['models'] = Object.fromEntries(seated.map((id) => [id, {}]));
  await Promise.all(
    seated.map(async (id) => {
      const provider = providers[splitModelId(id).provider] as Provider;
      const check = await checks.check(provider, splitModelId(id).model);
      if (!check.ok && isUnavailable(check.fault)) unavailable[id] = check.fault;
      else models[id] = await checks.facts(provider, id, settings, check);
    }),
  );
  const describe = (id: string): string => describeWithMend(id, unavailable[id] as Fault);

  const empty = lineups.find(
    ({ seat, models }) => !optionalSeatsOf(plan.protocol).includes(seat) && models.every((id) => unavailable[id]),
  );
  if (empty) throw new InputError(`No model can fill the seat ${empty.seat}. ${empty.models.map(describe).join(' ')}`);

  const estimate = estimateDebate(plan.protocol, plan.brief, settings, models, plan.tools);
  const quotaOf = (id: string): string | undefined => overQuota(demandOn(id, estimate), models[id] ?? {});
  for (const { models: lineup } of plan.resumed ? [] : lineups) {
    const [first, ...others] = lineup.filter((id) => !unavailable[id]);
    if (first && others.length === 0 && quotaOf(first)) throw new InputError(`${first}: ${quotaOf(first)}`);
  }

  const unpriced =
    settings.budget.max_cost === undefined ? [] : seated.filter((id) => !unavailable[id] && !models[id]?.price);
  return {
    unavailable,
    models,
    warnings: [
      ...seated.filter((id) => unavailable[id]).map((id) => `Not seated: ${describe(id)}`),
      ...warnOfUnpriced(unpriced),
    ],
  };
}

/** Staff that the config names are held to the rules of any seat. The debate can do without the rest. */
function staffModels(seat: string, plan: Plan): string[] {
  try {
    return clearedModels(seat, plan);
  } catch (error) {
    if (plan.settings.seats[seat]?.model) throw error;
    return [];
  }
}

function clearedModels(seat: string, { settings, providers, confidential }: Plan): string[] {
  const models = lineupOf(seat, 'open_ended', settings);
  if (models.length === 0) {
    throw new InputError(
      `The seat ${seat} has no model. Name one under seats.${seat} or seats.default, or describe some under models for "auto".`,
    );
  }
  for (const id of models) {
    const found = findProvider(providers, id);
    if (!found.ok) throw new InputError(`seats.${seat}: ${found.fault.message} ${found.fault.mend}`);
  }
  const cleared = models.filter((id) => !confidential || providers[splitModelId(id).provider]?.trusted);
  if (cleared.length > 0) return cleared;
  throw new InputError(
    `This debate holds confidential context, and the seat ${seat} has no model on a trusted provider. Seat one, or set trusted: true on a provider that may see it.`,
  );
}
