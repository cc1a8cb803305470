import { stancesOf } from '../../../domain/debate/brief';
import { diversityOf, LOW_DIVERSITY, type View } from './diversity';
import type { Debate } from '../../turns/debate';

/** Records how far the opening positions differ, and warns when they are much alike. */
export function measureDiversity(debate: Debate, positions: { content: View }[]): { diversity: number; low: boolean } {
  const diversity = diversityOf(
    positions.map(({ content }) => content),
    stancesOf(debate.brief).length,
  );
  const low = diversity < LOW_DIVERSITY;
  debate.note({ type: 'diversity', diversity });
  if (low)
    debate.warn(`Low diversity (${diversity}): the opening positions were much alike, and may share a blind spot.`);
  return { diversity, low };
}
