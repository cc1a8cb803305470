import { ONE_CALL } from '../../prompts/solo';
import { holdDebate } from '../debate';
import { noteMemo } from '../protocols/decision/memo';
import { synthesizeAlone } from '../protocols/decision/prompts/memo';
import { checkMemo } from '../protocols/decision/receipts';

/** One model writes the memo in one call. Its citations are checked like a panel's, and it gets no chance to mend them. */
export async function oneCall(input: unknown): Promise<void> {
  await holdDebate(input, async (debate) => {
    const turn = await debate.ask('synthesizer', 1, synthesizeAlone(debate.brief, ONE_CALL));
    const memo = noteMemo(debate, await checkMemo(debate, turn, []), [], []);
    return { memo: { ...memo, provisional: false } };
  });
}
