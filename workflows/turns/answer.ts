import { OUTSIDE_ROUNDS } from '../../domain/debate/rounds';
import type { PreparedAsk } from '../../activities/prepare/ask';
import type { Ask } from '../../domain/debate/ask';
import { statementsKey } from '../../domain/debate/memo';
import type { Turn } from '../../domain/debate/record';
import { unreadable } from '../../domain/evidence/case-file';
import { hasFailed, idsOf, type Citation, type Claim } from '../../domain/evidence/citation';
import { withoutIds } from '../../domain/evidence/inline-ids';
import { withoutRemoved } from '../../domain/evidence/removal';
import { inForce } from '../../domain/evidence/source';
import { ANSWERER } from '../../domain/models/seats';
import { answerQuestion, type Reply } from '../../prompts/answering';
import type { Debate } from './debate';
import { Unaffordable } from './endings';

/** Sentences of the answer that go to the grounder beside its list of evidence. */
const MAX_OWN_SENTENCES = 3;
const MAX_NAMED = 5;

const OVER_BUDGET =
  'Over budget: one answer may take more than budget.max_tokens or budget.max_cost allows. Raise it, or lower max_tokens.';

/** Has the answerer look things up and reply, and checks what it cites. */
export async function answer(
  debate: Debate,
  { digest, plan, record: before }: PreparedAsk,
  question: string,
): Promise<Omit<Ask, 'id' | 'question' | 'by' | 'at'>> {
  if (plan?.dossier) debate.caseFile.adopt({ ...plan, dossier: plan.dossier });
  // Nobody is there to approve more money, so a call that does not fit is not made.
  const turn = await debate
    .ask(ANSWERER, OUTSIDE_ROUNDS, answerQuestion(debate.brief, digest, question), { optional: 'leftover' })
    .catch((error: unknown) => Promise.reject(error instanceof Unaffordable ? new Error(OVER_BUDGET) : error));
  const unbacked = debate.numbered ? await checkAnswer(debate, turn, digest.claims) : [];

  const silent = turn.content.found_in === 'neither';
  if (silent && plan?.mode === 'search')
    debate.warn(
      'The documents are too long to show whole, so they were searched. A question in their own words may find more.',
    );
  const unread = [...new Set(unreadable(inForce(before.brief.sources), before.skipped).map(({ name }) => name))];
  if (silent && unread.length > 0) {
    const more = unread.length > MAX_NAMED ? `, and ${unread.length - MAX_NAMED} more` : '';
    debate.warn(`The answer may be in what could not be read, in ${unread.slice(0, MAX_NAMED).join(', ')}${more}.`);
  }
  const { record } = debate;
  const caveat = record.settings.models[turn.model]?.caveat;
  return {
    answer: withoutRemoved(withoutIds(turn.content.answer), record),
    citations: record.citations,
    silent,
    unbacked,
    lookups: record.lookups.slice(before.lookups.length),
    model: turn.model,
    usage: record.usage,
    warnings: [...(caveat ? [caveat] : []), ...record.warnings],
  };
}

/** Checks the reply's evidence, and each of its sentences that says more. Returns those whose figures nothing backs. */
async function checkAnswer(debate: Debate, turn: Turn<Reply>, argued: Citation[]): Promise<Ask['unbacked']> {
  const { citations } = debate;
  const verify = (key: string, evidence: Claim[]): Promise<Citation[]> =>
    citations.verify([{ key, seat: turn.seat, content: { evidence }, optional: 'leftover' }]);

  const given = new Map((turn.content.evidence ?? []).map((claim) => [claim.claim, claim]));
  const own = (await verify(turn.key, [...given.values()])).filter((citation) => !hasFailed(citation));
  const statements = await citations.statementsIn([turn.content.answer], [...own, ...argued]);

  const listed = new Set(own.flatMap(idsOf));
  const cited = statements.filter(({ cites }) => cites.length > 0);
  const checks = await citations.check(cited.map(({ figures, ...claim }) => claim));
  // A sentence that rests on the listed evidence, with the right figures, needs no receipt of its own.
  const further = cited.filter(
    ({ claim, cites }, index) =>
      !given.has(claim) && (checks[index]?.verdict !== 'unchecked' || cites.some((id) => !listed.has(id))),
  );
  await verify(
    statementsKey(turn.key),
    further.slice(0, MAX_OWN_SENTENCES).map(({ figures, ...claim }) => claim),
  );
  return statements
    .filter((one) => (one.cites.length === 0 && !given.has(one.claim)) || further.indexOf(one) >= MAX_OWN_SENTENCES)
    .filter(({ figures }) => figures.length > 0)
    .map(({ claim, figures }) => ({ text: claim, figures }));
}
