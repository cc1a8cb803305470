import { join } from 'node:path';
import type { BriefRequest, DebateRecord } from '../../client';
import { draw } from '../../domain/text/hash';
import { classifyBrief } from '../../domain/models/routing';
import type { Script } from '../../test/support/model-server';
import { atLeast, figure, percent, sum, type Scenario } from './figures';
import { lifelike } from './replies';
import { complete, inLanes, withRig } from './rig';

/** USD per million tokens. */
const MODELS = {
  'a/small': { tier: 1, good_at: ['structured'], price: { input: 0.1, output: 0.4 } },
  'b/medium': { tier: 2, good_at: ['structured', 'open_ended'], price: { input: 1, output: 4 } },
  'c/large': { tier: 3, good_at: ['open_ended', 'fact_heavy'], price: { input: 3, output: 15 } },
};
const UNSURE = 0.1;

const sources = [join(__dirname, '../../examples/acquisition/documents')];
const BRIEFS: BriefRequest[] = [
  { question: 'Should we migrate the warehouse system site by site, or all in one weekend?' },
  { question: 'Is the staffing plan for the winter peak good enough to sign off?' },
  { question: 'Should the rollout of the new tills begin before the holidays?' },
  { question: 'Do we upgrade the database this quarter, or after the launch?' },
  { question: 'Should we give away a free tier to win small teams?' },
  { question: 'Do we open a second office, or go fully remote?' },
  { question: 'Should we retire our oldest brand?' },
  { question: 'Is it wiser to partner with our largest rival than to fight it?' },
  { question: 'Does the revenue forecast hold under the new tax rules?' },
  { question: 'Should we settle the contract dispute, given our legal exposure?' },
  { question: 'Should Acme acquire Northwind?', sources },
  { question: "Can Acme rely on Northwind's largest customers staying?", sources },
];

/** One turn in ten that states a confidence is unsure. */
const script: Script = (request) => {
  const reply = lifelike(request);
  const unsure = reply.json && 'confidence' in reply.json && draw(request.text) < UNSURE;
  return unsure ? { json: { ...reply.json, confidence: 0.2 } } : reply;
};

const costOf = (records: DebateRecord[]): number => sum(records.map(({ usage }) => usage.cost_usd ?? NaN));
const dollars = (amount: number): string => `$${amount.toFixed(3)}`;

export const routing: Scenario = {
  about: `the cost, not the quality, of ${BRIEFS.length} mixed briefs with auto seats and on the top tier`,
  run: () =>
    withRig(async ({ models, connect }) => {
      models.script = script;
      const debateAll = async (seat: string): Promise<DebateRecord[]> => {
        const moot = await connect({ models: MODELS, seats: { default: seat } });
        return inLanes({ count: BRIEFS.length, lanes: 1 }, (n) => complete(moot, { brief: BRIEFS[n] as BriefRequest }));
      };
      const [top, routed] = [await debateAll('c/large'), await debateAll('auto')];
      const saved = (work?: string): number => {
        const among = ({ brief }: DebateRecord): boolean => !work || classifyBrief(brief).work === work;
        return 1 - costOf(routed.filter(among)) / costOf(top.filter(among));
      };
      const perCall = (tokens: 'input_tokens' | 'output_tokens'): number =>
        Math.round(sum(top.map(({ usage }) => usage.known[tokens])) / sum(top.map(({ usage }) => usage.calls)));
      return [
        atLeast(0.6, 'saved', saved(), percent),
        ...['structured', 'open_ended', 'fact_heavy'].map((work) => figure(`saved on ${work}`, saved(work), percent)),
        figure('a debate on the top tier', costOf(top) / BRIEFS.length, dollars),
        figure('a routed debate', costOf(routed) / BRIEFS.length, dollars),
        figure('escalations', routed.flatMap((each) => each.routing).filter((to) => to.cause === 'escalation').length),
        figure('input tokens a call', perCall('input_tokens')),
        figure('output tokens a call', perCall('output_tokens')),
      ];
    }),
};
