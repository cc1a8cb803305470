import type { Protocol } from '../domain/debate/brief';
import { describeWithMend, isUnavailable, type Fault } from '../domain/models/call';
import { InputError } from '../domain/errors';
import { findProvider } from '../domain/models/find-provider';
import type { Provider } from '../domain/models/provider';
import { lineupOf } from '../domain/models/routing';
import { optionalSeatsOf, seatsOf } from '../workflows/protocols/seats';
import { splitModelId, type Settings } from '../domain/config/settings';
import type { ModelChecks } from './model-checks';

interface Plan {
  protocol: Protocol;
  settings: Settings;
  hasSources: boolean;
  confidential: boolean;
  providers: Record<string, Provider>;
}

export interface Preflight {
  unavailable: Record<string, Fault>;
  warnings: string[];
}

/** Finds, before anything is spent, a seat that could never be filled. An outage is left for the debate to ride out. */
export async function preflight(checks: ModelChecks, plan: Plan): Promise<Preflight> {
  const { settings, providers } = plan;
  const lineups = seatsOf(plan.protocol, settings, plan.hasSources).map((seat) => ({
    seat,
    models: clearedModels(seat, plan),
  }));
  const seated = [...new Set(lineups.flatMap(({ models }) => models))];

  const unavailable: Record<string, Fault> = {};
  const results = await Promise.all(
    seated.map((id) => checks.check(providers[splitModelId(id).provider] as Provider, splitModelId(id).model)),
  );
  seated.forEach((id, index) => {
    const result = results[index];
    if (result?.ok === false && isUnavailable(result.fault)) unavailable[id] = result.fault;
  });
  const describe = (id: string): string => describeWithMend(id, unavailable[id] as Fault);

  const empty = lineups.find(
    ({ seat, models }) => !optionalSeatsOf(plan.protocol).includes(seat) && models.every((id) => unavailable[id]),
  );
  if (empty) throw new InputError(`No model can fill the seat ${empty.seat}. ${empty.models.map(describe).join(' ')}`);

  const unpriced = settings.budget.max_cost === undefined ? [] : seated.filter((id) => !settings.models[id]?.price);
  return {
    unavailable,
    warnings: [
      ...Object.keys(unavailable).map((id) => `Not seated: ${describe(id)}`),
      ...(unpriced.length > 0
        ? [`budget.max_cost does not count ${unpriced.join(', ')}: no price is set under models.`]
        : []),
    ],
  };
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
