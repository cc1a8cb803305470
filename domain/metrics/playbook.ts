import { TARGETS, type Figures, type Metrics, type Targeted } from './schema';

const CHECKS: Record<Targeted, string[]> = {
  grounding: [
    'Do the briefs have sources? With none, no quote can be checked.',
    'Did failed citations rise after a host joined grounding.allowed, or after a model changed?',
    'Are the judges still calibrated? `moot gate --only near-misses` tests them.',
    'To mend it: narrow grounding.allowed, set grounding.unverified to remove or review, and add the fakes to your near-misses.',
  ],
  risk_disclosure: [
    'Is the Risk Officer absent or replaced? `moot show ID` lists absent seats.',
    'Which kinds of risk came true unforeseen? Name them in the brief, or give them a role under decision.roles.',
    'To mend it: seat a stronger model as risk_officer, and compare prompts_dir with `moot prompts`.',
  ],
  actionability: [
    'Do the briefs give options and constraints? An open question draws an essay.',
    'Is the Operator absent, or does a low max_tokens cut its replies short?',
    'To mend it: give each brief a budget and a date, and seat a model that is good at structured work as operator.',
  ],
  diversity: [
    'Did the Challenger speak? `moot show ID` lists absent seats and the routing.',
    'Does one model fill every role, or has prompts_dir made the roles sound alike?',
    "To mend it: seat other models of like strength, raise the challenger's temperature, and let `moot gate` hold diversity.",
  ],
  latency_seconds: [
    'Is a provider slow or down? See the fallback rate, and run `moot doctor`.',
    'Have the prompts grown? See the input tokens by seat and round.',
    'To mend it: raise max_concurrent, lower max_tokens or grounding.passage_tokens, and give each seat a fallback and a shorter timeout.',
  ],
};

const COST_CHECKS = [
  'Is simple work going to dear models? Give the models a tier and a price, and seat `auto`.',
  'Has one seat grown wordy? See the tokens by seat.',
  'To mend it: set budget.max_round_tokens, lower budget.summarize_after, and shorten the prompts.',
];

/** Cost has no target, so it is held against the period before. */
const CREEP = { factor: 1.25, debates: 5 };

function costCreep([before, latest]: Metrics['by_period']): Metrics['playbook'] {
  if (!before || !latest) return [];
  const [old, now] = [before.usage.cost_usd, latest.usage.cost_usd];
  if (!old.mean || !now.mean || Math.min(old.n, now.n) < CREEP.debates || now.mean <= old.mean * CREEP.factor)
    return [];
  const rise = Math.round((now.mean / old.mean - 1) * 100);
  const finding = `A debate costs ${rise}% more in the period from ${latest.start} than in that from ${before.start}.`;
  return [{ metric: 'cost_usd', finding, checks: COST_CHECKS }];
}

export function playbookFor(totals: Figures, periods: Metrics['by_period']): Metrics['playbook'] {
  const missed = totals.missed.map((metric) => {
    const { mean, n } = totals[metric];
    const value = Number(mean?.toFixed(3));
    const finding =
      metric === 'latency_seconds'
        ? `Latency is ${value} s (n=${n}), over the target of ${TARGETS[metric]} s.`
        : `Mean ${metric.replace('_', ' ')} is ${value} (n=${n}), under the target of ${TARGETS[metric]}.`;
    return { metric, finding, checks: CHECKS[metric] };
  });
  return [...missed, ...costCreep(periods.slice(-2))];
}
