import type { Brief } from '../debate/brief';
import { embeddersOf, modelsOf } from './seats';
import { AUTO, type Settings, type Work } from '../config/settings';

export interface Classification {
  work: Work;
  reason: string;
}

/** A model that lists only the three broad kinds of work still fits the matching strength. */
const BROADER: Partial<Record<Work, Work>> = {
  creative: 'open_ended',
  critical: 'fact_heavy',
  evaluative: 'structured',
};

const FACTS = /\b(regulat|complian|legal|law|tax|audit|financ|revenue|valuation|forecast|contract|statut|evidence)/gi;
const PLANS = /\b(schedul|timeline|plan|checklist|rollout|roll out|migrat|allocat|staffing|sequenc|deadline|upgrad)/gi;

/** The free classifier, used unless the config seats a model as `router`. */
export function classifyBrief({ question, options, sources }: Brief): Classification {
  if (sources.length > 0) return { work: 'fact_heavy', reason: 'the brief has sources to cite' };
  const text = [question, ...options].join(' ');
  const [facts, plans] = [text.match(FACTS)?.length ?? 0, text.match(PLANS)?.length ?? 0];
  if (facts > plans) return { work: 'fact_heavy', reason: 'the question turns on figures or rules' };
  if (plans > 0) return { work: 'structured', reason: 'the question is about a plan or schedule' };
  return { work: 'open_ended', reason: 'the question is one of strategy or judgement' };
}

/** A debate reads about three tokens for each one that it writes. An unknown price sorts last. */
export function priceRank(model: string, { models }: Settings): number {
  const price = models[model]?.price;
  return price ? 3 * price.input + price.output : Number.MAX_VALUE;
}

export function tierOf(model: string, { models }: Settings): number {
  return models[model]?.tier ?? 0;
}

export function cheapestFirst(models: string[], settings: Settings): string[] {
  return [...models].sort(
    (a, b) => priceRank(a, settings) - priceRank(b, settings) || tierOf(a, settings) - tierOf(b, settings),
  );
}

export function fits(model: string, work: Work, { models }: Settings): boolean {
  const strengths = models[model]?.good_at;
  return !strengths || strengths.some((strength) => strength === work || strength === BROADER[work]);
}

export function chatModelsOf(settings: Settings): string[] {
  const embedders = embeddersOf(settings);
  return Object.keys(settings.models).filter((model) => !embedders.includes(model));
}

/** The models that fit the work, cheapest first; then, as fallbacks, the rest, most capable first. */
function rankModels(work: Work, settings: Settings): string[] {
  const models = cheapestFirst(chatModelsOf(settings), settings);
  const named = models.filter((model) => settings.models[model]?.good_at?.includes(work));
  const fitting = models.filter((model) => fits(model, work, settings));
  const rest = [...models].sort((a, b) => tierOf(b, settings) - tierOf(a, settings));
  return [...new Set([...(work in BROADER ? named : []), ...fitting, ...rest])];
}

/** The seat's fallback order, with `auto` replaced by the router's ranking for `work`. */
export function lineupOf(seat: string, work: Work, settings: Settings): string[] {
  return [...new Set(modelsOf(seat, settings).flatMap((id) => (id === AUTO ? rankModels(work, settings) : id)))];
}

/** One model from each lineup, as many of them distinct as can be, and otherwise as early in their lists as can be. */
export function seatApart(lineups: string[][], identity: (model: string) => string): string[] {
  const names = lineups.map((lineup) => lineup.map(identity));
  const chosen: string[] = [];
  /** How many distinct ones there can be in all, after these choices. */
  const reach = (made: string[]): number =>
    largestMatching([...made.map((model) => [identity(model)]), ...names.slice(made.length)]);
  const most = reach([]);
  for (const lineup of lineups) {
    const model = lineup.find((candidate) => reach([...chosen, candidate]) === most);
    if (!model) return [];
    chosen.push(model);
  }
  return chosen;
}

/** How many of the lists can each take a name that no other has, by augmenting paths. */
function largestMatching(lists: string[][]): number {
  const holders = new Map<string, string[]>();
  const place = (list: string[], seen: Set<string>): boolean =>
    list.some((name) => {
      if (seen.has(name)) return false;
      const holder = holders.get(name);
      seen.add(name);
      if (holder && !place(holder, seen)) return false;
      holders.set(name, list);
      return true;
    });
  return lists.filter((list) => place(list, new Set())).length;
}
