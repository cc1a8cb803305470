import { count, dollars } from '../../domain/render/words';
import { startDebate } from '../../client/debates/start';
import { InputError } from '../../domain/errors';
import type { Amounts, Estimate } from '../../workflows/planning/estimate';
import { briefOf, type BriefFlags } from '../flags';
import { columns, printResult, say } from '../output';
import { startAndFollow } from '../follow';
import { checkOutput } from '../result';
import { withStores } from '../stores';

export async function run(question: string | undefined, flags: BriefFlags & { estimate?: boolean }): Promise<void> {
  if ((question === undefined) === (flags.file === undefined)) {
    throw new InputError('Give either a question, as in moot run "Should we…?", or a brief with -f FILE.');
  }
  checkOutput(flags);
  const { fields, request: rest } = await briefOf(flags);
  const request = { ...rest, brief: { question: question ?? '', ...fields } };

  await withStores(flags, async (stores, project) => {
    if (!flags.estimate)
      return startAndFollow(stores, project, flags, (onLaunch) =>
        startDebate(stores, project, say, request, { onLaunch }),
      );
    const estimate = await (await import('../../client/debates/estimate')).estimateRequest(project, say, request);
    printResult(flags, estimate, () => renderEstimate(estimate));
  });
}

function renderEstimate(estimate: Estimate): string {
  const cells = ({ calls, input_tokens, output_tokens, cost_usd }: Amounts): string[] => [
    count(calls, 'call'),
    count(input_tokens + output_tokens, 'token'),
    cost_usd === null ? 'no price set' : dollars(cost_usd),
  ];
  const rows = [
    ...Object.entries(estimate.by_seat).map(([seat, amounts]) => [seat, amounts.model, ...cells(amounts)]),
    ['expected', '', ...cells(estimate)],
    ['at the caps', '', ...cells(estimate.at_caps)],
  ];
  return `${columns(rows)}\n\nRetries, reasoning and revised rounds come on top. The hard limit is budget.max_cost.`;
}
