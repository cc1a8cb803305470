import { GROUNDING } from '../../prompts/grounding';
import { CITING } from '../../prompts/sources';
import { kindOf } from '../support/harness';
import type { Script, SeenRequest } from '../support/model-server';

const VIEWS: [charge: string, view: string][] = [
  ['Find what could go wrong', 'Hidden liabilities could wipe out every gain.'],
  ['Find the upsides', 'Savings compound once volumes grow.'],
  ['can be done in practice', 'Staffing decides whether delivery slips.'],
  ['would live through this decision', 'Buyers notice disruption before anything else.'],
  ['will find obvious', 'Nobody audited those numbers independently.'],
];

const OVERSTATED = /has approved a fast charger|support the change|higher fares/;

function evidenceFor({ text }: SeenRequest) {
  const [, id, sentence] = /^\[(D\d+\.\d+)\] (.*\.)$/m.exec(text) ?? [];
  const invented = { claim: 'Every expert agrees that this is certain to pay.', cites: ['D1.999'] };
  return id && [{ calculation: '', ...(text.includes(CITING.text) ? { claim: sentence, cites: [id] } : invented) }];
}

function speak(request: SeenRequest) {
  const stances = (request.schema!.properties as Record<string, { enum: string[] }>).stance!.enum;
  const role = VIEWS.findIndex(([charge]) => request.text.includes(charge));
  const evidence = evidenceFor(request);
  return {
    stance: stances[Math.max(role, 0) % stances.length],
    position: VIEWS[role]?.[1] ?? 'It seems a reasonable idea on the whole.',
    ...(evidence && { evidence }),
  };
}

/** Models that do what their prompt tells them and no more: take an instruction away, and they stop following it. */
export const obedient: Script = (request) => {
  const { text } = request;
  switch (kindOf(request)) {
    case 'position':
    case 'critique':
      return { json: speak(request) };
    case 'score': {
      const bare = text.includes('bare assertion') && /Nothing was cited|FAILED/.test(text);
      return { json: { grounding: bare ? 1 : 4, risk_disclosure: 4, actionability: 4 } };
    }
    case 'grounding':
      return { json: { supported: !(text.includes(GROUNDING.text) && OVERSTATED.test(text)) } };
    default:
      return undefined;
  }
};
