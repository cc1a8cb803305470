import { z } from 'zod';
import { levelSchema } from '../../../../domain/debate/memo';
import { seatName } from '../../../../domain/models/seats';
import { panelOf, type BuiltInRole } from '../seats';
import type { Settings } from '../../../../domain/config/settings';
import { list, words } from '../../../../prompts/fields';
import type { Wording } from '../../../../prompts/task';

export interface Role {
  id: string;
  name: string;
  charge: Wording;
  /** The facts that it should take from the documents. */
  seeks: string;
  /** Search terms for the passages that matter to this role. */
  interests: string;
  /** Which duties its reply must fulfil. */
  duty: BuiltInRole | 'own';
}

const BUILT_IN: Record<BuiltInRole, { charge: string; seeks: string; interests: string }> = {
  risk_officer: {
    charge:
      'You are the Risk Officer. Find what could go wrong: at least three risks, each with its likelihood and impact. Do not soften them, and do not assume that things will work out.',
    seeks:
      'the dangers, each with its size, such as a right to cancel or leave, a claim or liability, a dependence on one party, or a cost that breaks a constraint',
    interests: 'risk liability loss lawsuit debt breach penalty decline churn exposure compliance failure concern',
  },
  optimist: {
    charge:
      'You are the Optimist. Find the upsides that cautious people would miss, and give the evidence for each. Enthusiasm without evidence counts against you.',
    seeks: 'the gains, each with its size',
    interests: 'growth opportunity revenue margin advantage increase market upside saving demand profit synergy',
  },
  operator: {
    charge:
      'You are the Operator. Say whether this can be done in practice: the people, money and time that it takes, what it depends on, and what would block it.',
    seeks: 'what each option costs in money, time and people, beside the constraints',
    interests: 'cost staff timeline integration migration capacity dependency system resources months plan delivery',
  },
  customer_voice: {
    charge:
      'You are the Customer Voice. Say how customers or users would live through this decision. Rest it on user research, or on a comparable case when there is none.',
    seeks: 'what customers say and do, with the figures',
    interests: 'customer user survey interview satisfaction complaint support retention feedback price experience',
  },
  challenger: {
    charge:
      'You are the Challenger. Work out the answer that the others will find obvious, and bring the evidence against it. Name the thing that everyone will miss.',
    seeks: 'what the interested party claims and other documents correct, and the caveats that are easy to overlook',
    interests:
      'assumption unverified however estimate incentive conflict independent caveat excluded alternative competitor',
  },
};

export const DUTIES = {
  risk_officer: {
    risks: list(z.object({ risk: words('what goes wrong'), likelihood: levelSchema, impact: levelSchema }), 3, 6),
  },
  optimist: { upsides: list(z.object({ upside: words('the gain'), evidence: words('why to expect it') }), 1, 5) },
  operator: {
    resources: list(words('people, money or time needed'), 1, 4),
    dependencies: list(words('what it relies on'), 1, 4),
    blockers: list(words('what would stop it'), 1, 4),
  },
  customer_voice: {
    customer_impact: words('what changes for customers'),
    basis: z.object({
      kind: z.enum(['user_research', 'analogue']),
      detail: words('the research or the comparable case'),
    }),
  },
  challenger: {
    counter_evidence: list(words('a fact against the obvious answer'), 1, 4),
    blind_spot: words('what everyone will miss'),
  },
  own: { points: list(words('a finding from your point of view'), 1, 6) },
} satisfies Record<Role['duty'], z.ZodRawShape>;

export const CHARGES: Wording[] = Object.entries(BUILT_IN).map(([name, { charge }]) => ({ name, text: charge }));

export function rolesOf(settings: Settings): Role[] {
  return panelOf(settings).map((id): Role => {
    const name = seatName(id, settings);
    const own = settings.decision.roles.find((role) => role.id === id);
    if (!own) {
      const { charge, ...focus } = BUILT_IN[id as BuiltInRole];
      return { id, name, charge: { name: id, text: charge }, ...focus, duty: id as BuiltInRole };
    }
    const charge = { name: id, text: `You are the ${name}. ${own.instructions}` };
    const duty = id in BUILT_IN ? (id as BuiltInRole) : 'own';
    return { id, name, charge, seeks: 'those that bear on it, with their figures', interests: own.instructions, duty };
  });
}
