import { createInterface } from 'node:readline/promises';
import type { ReviewRequest } from '../client/debates/review';
import { MootError } from '../domain/errors';
import { winnerSchema, type Decision, type Review } from '../domain/review/review';
import { correctionSchema, type Correction } from '../domain/review/correction';
import { DIMENSIONS, type Override } from '../domain/review/score';
import { printable } from '../domain/text/printable';
import { say } from './output';

const MEANINGS: Record<Decision, string> = {
  approve: 'carry on as things stand',
  override: 'put your own scores, winner or verdict on a citation in place',
  revise: 'one more round, on your comment',
  conclude: 'no more argument',
  reject: 'end the debate as rejected',
};

type Ask = (question: string) => Promise<string>;

/** Asks the person at the terminal for their answer to a review. */
export async function interview(
  review: Review,
  given: Omit<ReviewRequest, 'decision'>,
  hasSources = false,
): Promise<ReviewRequest> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const left = new AbortController();
  terminal.on('close', () => left.abort());
  const ask: Ask = async (question) => (await terminal.question(printable(question), { signal: left.signal })).trim();
  try {
    for (const decision of review.decisions) say(`  ${decision.padEnd(9)} ${MEANINGS[decision]}`);
    const decision = await choose(ask, 'Decision', review.decisions);
    const corrections = decision === 'override' && hasSources ? await askCorrections(ask) : [];
    const overridden = decision === 'override' && (await askOverride(ask, review, corrections.length > 0));
    let comment = given.comment ?? (await ask('Comment: '));
    while (decision === 'revise' && !comment) comment = await ask('What should the round be about? ');
    const reviewer = (await ask(`Your name [${given.reviewer}]: `)) || given.reviewer;
    return { ...given, ...overridden, ...(corrections.length > 0 && { corrections }), decision, comment, reviewer };
  } catch (error) {
    throw left.signal.aborted ? new MootError('No answer was sent. The review is still open.') : error;
  } finally {
    terminal.close();
  }
}

async function choose<Choice extends string>(ask: Ask, label: string, choices: readonly Choice[]): Promise<Choice> {
  for (;;) {
    const typed = (await ask(`${label} (${choices.join(', ')}): `)).toLowerCase();
    const [match, other] = choices.filter((choice) => typed && choice.startsWith(typed));
    if (match && !other) return match;
  }
}

async function askCorrections(ask: Ask): Promise<Correction[]> {
  const citation = await ask('The ID of a citation to correct (Enter for none): ');
  if (!citation) return [];
  const verdict = await choose(ask, 'Its verdict', correctionSchema.shape.verdict.options);
  let reason = '';
  while (!reason) reason = await ask('Why? ');
  return [{ citation, verdict, reason }, ...(await askCorrections(ask))];
}

async function askOverride(
  ask: Ask,
  { subjects, disputes }: Review,
  hasCorrected: boolean,
): Promise<Pick<ReviewRequest, 'scores' | 'winner'>> {
  if (hasCorrected && (await choose(ask, 'Override anything else', ['no', 'yes'])) === 'no') return {};
  if (subjects.length === 0) return { winner: await choose(ask, 'Winner', winnerSchema.options) };
  const scores: Override[] = [];
  const all = subjects.map((subject) => ({ subject, dimensions: DIMENSIONS, scores: [] }));
  for (const { subject, dimensions, scores: judged } of disputes.length > 0 ? disputes : all) {
    for (const dimension of dimensions) {
      const given = judged.map((score) => score[dimension]).join(' and ');
      const question = `${subject} ${dimension}${given && `, judged ${given}`} (1 to 5, Enter to leave): `;
      let typed = await ask(question);
      while (!/^[1-5]?$/.test(typed)) typed = await ask(question);
      if (typed) scores.push({ subject, [dimension]: Number(typed) });
    }
  }
  return { scores };
}
