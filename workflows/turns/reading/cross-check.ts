import { OUTSIDE_ROUNDS } from '../../../domain/debate/rounds';
import type { Conflict, Gap } from '../../../domain/evidence/case-file';
import { hasFailed, idsOf, type Checked } from '../../../domain/evidence/citation';
import { withoutIds } from '../../../domain/evidence/inline-ids';
import { comparePlaces } from '../../../prompts/grounding';
import { checkDocuments } from '../../../prompts/reading';
import type { Debate } from '../debate';
import { ifAnswered, together } from '../endings';

const UNCONFIRMED =
  'A conflict between the documents rests on the analyst alone: the grounder gave no answer, or the budget had no room.';

/** Has the analyst say where the documents disagree, and what they lack. Each side is checked like any claim. */
export async function crossCheck(debate: Debate, someParts?: number): Promise<{ conflicts: Conflict[]; gaps: Gap[] }> {
  const { citations, brief, record } = debate;
  const task = checkDocuments(brief, someParts);
  const turn = await ifAnswered(debate.ask('analyst', OUTSIDE_ROUNDS, task, { optional: 'spare' }));
  if (!turn) {
    debate.warn(
      'The documents were not checked against each other: the analyst gave no answer, or the budget had no room.',
    );
    // What was found before a reviewer added a source still stands.
    return { conflicts: record.conflicts, gaps: record.gaps };
  }

  const found = await together(
    turn.content.conflicts.map(async ({ about, sides: claims }): Promise<Conflict[]> => {
      const checked = distinct(await citations.check(claims));
      if (checked.length < 2) return [];
      const compared = await debate.tryAsk('grounder', OUTSIDE_ROUNDS, comparePlaces(checked), {
        optional: 'spare',
      });
      if (compared && compared.content.relation !== 'contradict') return [];
      // A side that its own sentences do not bear out is the analyst's invention, and would mark true claims as disputed.
      const grounded = await together(checked.map((side) => citations.ground(side, 'spare')));
      const sides = grounded.filter((side) => !hasFailed(side));
      if (sides.length < 2) return [];
      if (!compared) debate.warn(UNCONFIRMED);
      return [{ about: withoutIds(about), sides: sides.map((side) => ({ ...side, seat: turn.seat, turn: turn.key })) }];
    }),
  );
  const conflicts = new Map(found.flat().map((conflict) => [conflict.sides.flatMap(idsOf).sort().join(), conflict]));
  // A weak model fills a list by repeating itself.
  const gaps = new Map(withoutIds(turn.content.gaps).map((gap) => [gap.question.toLowerCase(), gap]));
  return { conflicts: [...conflicts.values()], gaps: [...gaps.values()] };
}

/** The sides that pass code's check, and that each have a sentence of their own. */
function distinct(sides: Checked[]): Checked[] {
  const found = sides.filter((side) => side.check?.result === 'found' && !hasFailed(side));
  return found.filter((side, index) => idsOf(side).some((id) => !found.slice(0, index).flatMap(idsOf).includes(id)));
}
