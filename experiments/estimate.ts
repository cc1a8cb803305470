import type { ModelFacts } from '../domain/models/facts';
import { findProvider } from '../domain/models/find-provider';
import type { Provider } from '../domain/models/provider';
import { costOf } from '../domain/models/usage';
import type { Settings } from '../domain/config/settings';
import type { Brief } from '../domain/debate/brief';
import type { Study } from '../domain/study/study';
import { briefOf, matchOf, trialsOf, type Trial } from '../domain/study/trial';
import { lookUpModel } from '../providers/catalogue';
import { protocolOf, rulesOf } from '../workflows/protocols';
import { estimateDebate, type Amounts } from '../workflows/planning/estimate';
import { priceOf } from '../domain/models/price';

export interface Expected {
  tokens: number;
  /** Null when a seated model has no price. */
  cost_usd: number | null;
}

/** For the whole study, with replies of a usual length and no retries. `by_arm` has the evaluator too. */
export interface StudyEstimate extends Expected {
  name: string;
  by_arm: Record<string, Expected & { trials: number }>;
}

/** What the catalogue says of each model. */
type Listed = Record<string, ModelFacts>;

/** One model on its own is a council of one. */
function oneCall(seat: string, brief: Brief, settings: Settings, listed: Listed): Amounts | undefined {
  return estimateDebate(protocolOf('council'), brief, settings, listed).by_seat[seat];
}

/** Undefined for a trial that makes no call. */
function amountsOf(study: Study, trial: Trial, listed: Listed): Amounts | undefined {
  const { arm, scenario } = trial;
  if (arm.kind === 'debate') return estimateDebate(rulesOf(arm), briefOf(study, trial), arm.settings, listed);
  if (!('settings' in arm)) return undefined;
  const match = matchOf(study, trial);
  const budget = match && amountsOf(study, match, listed);
  if (!budget) return oneCall('baseline', scenario.brief, arm.settings, listed);
  const [model = ''] = arm.models;
  const price = priceOf(model, { settings: arm.settings, models: listed });
  const { calls, input_tokens, output_tokens } = budget;
  const each = { input: input_tokens / calls, output: output_tokens / calls };
  return { ...budget, cost_usd: price ? calls * costOf(price, each) : null };
}

function total(parts: Expected[], times = 1): Expected {
  const usd = parts.reduce((sum, { cost_usd }) => sum + (cost_usd ?? 0), 0) * times;
  return {
    tokens: parts.reduce((sum, { tokens }) => sum + tokens, 0) * times,
    cost_usd: parts.some(({ cost_usd }) => cost_usd === null) ? null : Number(usd.toFixed(6)),
  };
}

/** Calls no model, and needs no engine. */
export async function estimateStudy(study: Study, providers: Record<string, Provider>): Promise<StudyEstimate> {
  const { name, arms, scenarios, evaluator, repeats } = study;
  const listed: Listed = {};
  for (const id of new Set([...arms.flatMap(({ models }) => models), ...(evaluator?.models ?? [])])) {
    const found = findProvider(providers, id);
    if (found.ok) listed[id] = await lookUpModel(found.provider, found.model);
  }
  const over = (all: (Amounts | undefined)[], times: number): StudyEstimate['by_arm'][string] => {
    const parts = all.flatMap((one) => (one ? { ...one, tokens: one.input_tokens + one.output_tokens } : []));
    return { trials: all.length * times, ...total(parts, times) };
  };
  const once = { ...study, repeats: 1 };
  const by_arm = Object.fromEntries(
    arms.map((arm) => [
      arm.name,
      over(
        trialsOf(once, arm).map((trial) => amountsOf(study, trial, listed)),
        repeats,
      ),
    ]),
  );
  if (evaluator) {
    const calls = scenarios.map(({ brief }) =>
      oneCall('evaluator', { ...brief, sources: [] }, evaluator.settings, listed),
    );
    by_arm.evaluator = over(calls, repeats * arms.length);
  }
  return { name, ...total(Object.values(by_arm)), by_arm };
}
