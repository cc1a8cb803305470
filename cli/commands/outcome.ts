import { resolveId } from '../../client/debates/ids';
import { recordOutcome } from '../../client/debates/outcome';
import type { Outcome } from '../../domain/debate/record';
import { printResult } from '../output';
import { withStores } from '../stores';

interface Options extends Pick<Outcome, 'result'> {
  config?: string;
  json?: boolean;
  note?: string;
  foreseen?: string[];
  missed?: string[];
  rightOption?: string;
  golden?: boolean;
  by?: string;
}

export async function outcome(id: string, options: Options): Promise<void> {
  const { result, note, foreseen = [], missed = [], rightOption, golden, by } = options;
  const risks = [
    ...foreseen.map((kind) => ({ kind, foreseen: true })),
    ...missed.map((kind) => ({ kind, foreseen: false })),
  ];
  const input = { result, note, risks, right_option: rightOption, golden, recorded_by: by };
  const recorded = await withStores(options, async (stores) =>
    recordOutcome(stores.archive, await resolveId(stores, id), input),
  );
  printResult(
    options,
    recorded,
    () => `Recorded a ${result} outcome for ${recorded.id}.${golden ? ' It is now a golden.' : ''}`,
  );
}
