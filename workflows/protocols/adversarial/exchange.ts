import type { RedFlag, Turn } from '../../../domain/debate/record';
import { seatName } from '../../../domain/models/seats';
import { SEATS } from './seats';
import { similarity } from '../../../domain/text/similarity';
import { roundText } from '../../../prompts/evidence';
import { weigh, type Assessment, type Heard } from './prompts/ruling';
import { oppose, propose, type Case, type Floor } from './prompts/sides';
import type { Debate } from '../public';

/** What the two sides said in one round. */
export type Exchange = [proposal: Turn<Case>, objection: Turn<Case>];

export interface Round {
  number: number;
  cases: Exchange;
  assessment: Assessment;
}

const MAX_RESETS = 2;

/** Above this likeness to its own earlier words, a side has said nothing new. */
const REPETITION = 0.9;

export function raiseFlag(debate: Debate, flag: RedFlag['flag'], round: number, action: string): void {
  debate.note({ type: 'red_flag', red_flag: { flag, round, action } });
}

export function recapExchanges(debate: Debate, exchanges: Exchange[]): Promise<string> {
  return debate.recap(
    'judge',
    exchanges.length + 1,
    exchanges.map((cases) => roundText(debate.brief, cases)),
  );
}

/** The proposer speaks, and the opponent answers it. */
export async function exchange(debate: Debate, round: number, floor: Floor): Promise<Exchange> {
  const share = debate.shareOfRound(2);
  const { citations, numbered } = debate;
  // A side is told which of its claims failed, so the checks must have ended.
  if (numbered) await citations.settled();
  const proposal = await debate.ask('proposer', round, propose(floor, debate.record.citations), share);
  citations.begin([proposal]);
  citations.withdraw(proposal);
  if (numbered) await citations.checkQuotes([proposal]);
  const objection = await debate.ask('opponent', round, oppose(floor, debate.record.citations, proposal), share);
  citations.begin([objection]);
  citations.withdraw(objection);
  return [proposal, objection];
}

/** The cases with their quote checks. Under `strict`, one whose every quote failed does not count. */
export async function hear(debate: Debate, turns: Turn<Case>[], strict: boolean): Promise<Heard[]> {
  const all = await debate.citations.checkQuotes(turns);
  return turns.map((turn) => {
    const citations = all.filter((citation) => citation.turn === turn.key);
    const counts = !strict || citations.some(({ check }) => !check || check.result === 'found');
    const name = seatName(turn.seat, debate.settings);
    if (!counts)
      debate.warn(`The ${name}'s round ${turn.round} case did not count: none of its quotes is in the sources.`);
    return { turn, citations, counts };
  });
}

/** An exchange and the judge's assessment of it. A personal attack has the round held again. */
export async function holdRound(debate: Debate, earlierRounds: Round[], focus: Floor['focus']): Promise<Round> {
  const number = earlierRounds.length + 1;
  const earlier = await recapExchanges(
    debate,
    earlierRounds.map(({ cases }) => cases),
  );
  for (let resets = 0; ; resets++) {
    const { brief } = debate;
    const cases = await exchange(debate, number, { brief, earlier, focus, resets, needsEvidence: true });
    const heard = await hear(debate, cases, true);
    const { content: assessment } = await debate.ask('judge', number, weigh({ brief, earlier, cases: heard, resets }));

    const attacker = assessment.personal_attack_by;
    if (attacker === 'nobody') return { number, cases, assessment };
    const standing = resets === MAX_RESETS;
    const action = standing ? `stands after ${MAX_RESETS} resets` : 'was held again';
    raiseFlag(debate, 'ad_hominem', number, `The ${attacker} attacked the speaker, and the round ${action}.`);
    if (standing) return { number, cases, assessment };
  }
}

/** The judge says so, or both sides have repeated themselves almost word for word. */
export function isCircular(round: Round, earlier: Round[]): boolean {
  const wordsOf = ({ content }: Turn<Case>): string =>
    [content.position, ...content.evidence.map(({ claim }) => claim)].join(' ');
  const repeats = (turn: Turn<Case>): boolean =>
    earlier.some(({ cases }) =>
      cases.some((old) => old.seat === turn.seat && similarity(wordsOf(old), wordsOf(turn)) > REPETITION),
    );
  return earlier.length > 0 && (round.assessment.repeats_earlier_rounds || round.cases.every(repeats));
}

export function warnOfSharedModels(debate: Debate): void {
  const turns = debate.record.turns.filter(({ seat }) => SEATS.includes(seat));
  for (const model of new Set(turns.map((turn) => turn.model))) {
    const held = SEATS.filter((seat) => turns.some((turn) => turn.seat === seat && turn.model === model));
    if (held.length > 1)
      debate.warn(`The same model, ${model}, sat as ${held.join(' and ')}. Separate models make a harder test.`);
  }
}
