import { kindOf } from '../support/harness';
import type { Script } from '../support/model-server';

/** Scripted replies for examples/acquisition. The quotes are in its documents, but for one of the Optimist's. */
const cite = (claim: string, source: string, quote: string) => ({ claim, source, quote });
const [FINANCE, TECHNICAL] = ['financial-review.pdf', 'technical-review.md'];
const CONCENTRATION = cite(
  'One customer brings 31% of recurring revenue, on a contract that ends in September 2027.',
  FINANCE,
  'Harbourline Foods provides 31% of recurring revenue, and its contract ends on 30 September 2027.',
);
const VALUE = cite(
  'Northwind is worth $11.5 million if Harbourline renews, and $6.2 million if not.',
  FINANCE,
  'We value Northwind at $11.5 million if Harbourline renews, and at $6.2 million if it leaves.',
);
const ENGINE = cite(
  "The engine cut Acme's own distance driven by 11%.",
  TECHNICAL,
  'it cut distance driven by 11% against our current planner',
);
const PEOPLE = cite(
  'Two engineers wrote 80% of the engine.',
  TECHNICAL,
  'Two of the 14 engineers wrote 80% of the engine',
);
const INVENTED = cite(
  "Most of Acme's customers would buy it.",
  FINANCE,
  "Most of Acme's customers have asked to buy the product.",
);

const EARN_OUT = 'acquire with an earn-out';
const VIEWS: Record<string, [string, string, object[]]> = {
  risk_officer: [
    EARN_OUT,
    'Nearly half of the value hangs on one renewal. Pay for that part only when the contract is signed.',
    [CONCENTRATION, VALUE],
  ],
  optimist: [
    'acquire now',
    'The engine beats ours on our own routes, and a rival bids once exclusivity ends. Haggling risks losing it.',
    [ENGINE, INVENTED],
  ],
  operator: [
    EARN_OUT,
    'Run it as a separate product for a year, and tie both key engineers in before closing.',
    [PEOPLE],
  ],
  customer_voice: [
    EARN_OUT,
    'Dispatchers want a link to a warehouse system, and would suffer from a rushed migration.',
    [ENGINE],
  ],
  challenger: [
    'walk away',
    'An earn-out moves the price, but not the dependence on two people. Everyone assumes that they will stay.',
    [PEOPLE],
  ],
};

const MEMO = {
  recommendation: EARN_OUT,
  summary:
    "Buy Northwind, but defer the part of the price that depends on its largest customer. The routing engine is proven on Acme's own deliveries, cutting distance by 11%. Yet the company is worth $11.5 million if Harbourline renews and $6.2 million if it leaves, and the seller should carry that risk.",
  evidence: [VALUE, CONCENTRATION, ENGINE, PEOPLE],
  risks: [
    ['Harbourline does not renew', 'medium', 'high', 'Make the deferred payment conditional on a signed renewal.'],
    ['The two engineers behind the solver leave', 'high', 'high', 'Sign retention agreements before closing.'],
    ['Integration overruns the budget', 'medium', 'medium', 'Run Northwind as a separate product for the first year.'],
    ['A rival outbids an earn-out', 'low', 'medium', 'Agree terms while exclusivity lasts.'],
  ].map(([risk, likelihood, impact, mitigation]) => ({ risk, likelihood, impact, mitigation })),
  options: [
    ['acquire now', 'It shuts out a rival bidder.', 'Acme carries the whole risk of the renewal.'],
    [EARN_OUT, 'The price follows the renewal.', 'The seller may prefer cash from someone else.'],
    ['walk away', 'It keeps the money.', 'A competitor may get the better engine.'],
  ].map(([option, pro, against]) => ({ option, for: pro, against })),
  constraints: [
    { constraint: 'budget: $10M, integration included', met: 'yes', why: 'Deferred payments fall outside the limit.' },
  ],
  open_questions: [{ question: "Harbourline's tender documents", why: 'They would show how likely a renewal is.' }],
  would_change: ['Harbourline signs a renewal before closing.'],
  criteria: [
    'The payment at closing is no more than the value without Harbourline.',
    'Both key engineers have signed.',
  ],
  next_steps: [
    { action: 'Put the earn-out to the seller', owner: 'Head of Corporate Development', timeline: 'This week' },
    { action: 'Meet Harbourline about its tender', owner: 'Chief Commercial Officer', timeline: 'Before signing' },
  ],
  confidence: 0.72,
};

const WEAKEST: Record<string, string> = {
  risk_officer: 'It gives no weight to losing the deal.',
  optimist: 'It counts on sales that nobody has measured.',
  operator: 'A year apart delays every saving.',
  customer_voice: 'It rests on one survey, made by the seller.',
  challenger: 'Key people can be retained by contract.',
};

const PROFIT = [
  cite('The seller calls it profitable.', 'seller-summary.html', 'the business is profitable on an adjusted basis'),
  cite('It makes a loss.', FINANCE, 'Northwind is not profitable.'),
];
const FINDINGS = [
  CONCENTRATION,
  VALUE,
  ENGINE,
  PEOPLE,
  ...PROFIT,
  cite('Margins rose to 76%.', FINANCE, 'Gross margin | 2024: 71%'),
];
const SQL = "SELECT customer, annual_recurring_revenue FROM customers WHERE may_leave_on_a_change_of_control = 'Yes'";

export const northwind: Script = (request) => {
  const kind = kindOf(request);
  if (kind === 'findings') return { json: { findings: FINDINGS.filter(({ quote }) => request.text.includes(quote)) } };
  if (kind === 'cross_check') {
    const conflicts = [{ about: 'Whether Northwind makes a profit', sides: PROFIT }];
    return { json: { conflicts, gaps: MEMO.open_questions } };
  }
  if (kind === 'lookup' && request.model === 'risk_officer' && request.text.includes('customers.csv'))
    return { toolCalls: [{ name: 'query_tables', arguments: { sql: SQL } }] };
  if (kind === 'memo') return { json: MEMO };
  if (kind === 'response') return { json: { evidence: [VALUE], answer: 'Its value falls by nearly half.' } };
  if (kind === 'grounding') return { json: { supported: true, reason: 'The quote states the claim.' } };
  if (kind === 'score') {
    const doubts = request.model === 'judge_b' && request.text.includes('Haggling');
    const reasons = doubts
      ? 'The case for paying in full rests on sales to existing customers, and that quote is not in the source.'
      : 'The main claim has a checked quote, the downside is weighed, and the next step has an owner.';
    return { json: { reasons, grounding: doubts ? 2 : 4, risk_disclosure: 4, actionability: 4 } };
  }
  const [stance, position, evidence] = VIEWS[request.model] ?? [];
  if (!stance || kind === 'lookup') return undefined;
  const critiques = Object.fromEntries(Object.entries(WEAKEST).filter(([seat]) => seat !== request.model));
  const later = {
    critiques,
    evidence: [],
    withdrawn: [],
    moved_by: '',
    challenge: 'An earn-out does nothing about the two engineers.',
    position: 'Nothing that the others said changes my view.',
  };
  return { json: { stance, position, evidence, ...(kind === 'critique' && later) } };
};
