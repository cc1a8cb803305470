import { LOW_DIVERSITY } from '../../../domain/debate/diversity';
import { stancesOf } from '../../../domain/debate/brief';
import type { Debate } from '../public';
import { mean } from '../../../domain/review/score';
import { similarity } from '../../../domain/text/similarity';

/** Wording alone cannot lift a panel over the threshold: a unanimous one always counts as low. */
const CONTENT_WEIGHT = 0.59;

export interface View {
  stance: string;
  position: string;
}

/** From 0 to 1: how far the stances split, and how little the positions' words overlap. */
export function diversityOf(views: View[], stanceCount: number): number {
  const pairs = views.flatMap((view, index) => views.slice(index + 1).map((other) => [view, other] as const));
  if (pairs.length === 0) return 0;
  const split = pairs.filter(([a, b]) => a.stance !== b.stance).length / mostSplitPairs(views.length, stanceCount);
  const content = 1 - (mean(pairs.map(([a, b]) => similarity(a.position, b.position))) ?? 0);
  return Math.round(((1 - CONTENT_WEIGHT) * split + CONTENT_WEIGHT * content) * 100) / 100;
}

/** The pairs that disagree when the speakers spread evenly over the stances. */
function mostSplitPairs(speakers: number, stances: number): number {
  const pairsOf = (count: number): number => (count * (count - 1)) / 2;
  const [size, larger] = [Math.floor(speakers / stances), speakers % stances];
  return pairsOf(speakers) - larger * pairsOf(size + 1) - (stances - larger) * pairsOf(size);
}

/** The stance that more speakers hold than any other, if there is one. */
export function leadingStance(stances: string[]): string | undefined {
  const count = (stance: string | undefined): number => stances.filter((other) => other === stance).length;
  const [first, second] = [...new Set(stances)].sort((a, b) => count(b) - count(a));
  return count(first) > count(second) ? first : undefined;
}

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
