import { statementsKey, type Memo } from '../../../domain/debate/memo';
import type { Turn } from '../../../domain/debate/record';
import { hasFailed, type Citation } from '../../../domain/evidence/citation';
import type { Debate } from '../public';
import type { Synthesis } from './prompts/memo';
import { hasToolResults } from '../../../domain/evidence/case-file';

const MAX_BACKING = 100;

export interface CheckedMemo {
  turn: Turn<Synthesis>;
  /** The citations of its list of evidence, and of its own sentences. */
  evidence: Citation[];
  sentences: Citation[];
  statements?: Memo['statements'];
  /** What the synthesizer could mend, in words. */
  failures: string[];
}

/** Checks the memo's evidence, and each of its own sentences that states a figure or cites a source. */
export async function checkMemo(debate: Debate, turn: Turn<Synthesis>, argued: Citation[]): Promise<CheckedMemo> {
  const { citations, brief, record } = debate;
  if (!debate.numbered || (brief.sources.length === 0 && !hasToolResults(record)))
    return { turn, evidence: await citations.verify([turn]), sentences: [], failures: [] };

  const own = await citations.checkQuotes([turn]);
  const backing = [...own, ...argued, ...record.conflicts.flatMap(({ sides }) => sides), ...record.findings]
    .filter((citation) => !hasFailed(citation) && !citation.withdrawn)
    .slice(0, MAX_BACKING);

  const { summary, risks, options = [], constraints = [] } = turn.content;
  const texts = [
    summary,
    ...risks.map(({ risk }) => risk),
    ...options.flatMap((option) => [option.for, option.against]),
    ...constraints.map(({ why }) => why),
  ];
  const found = await citations.statementsIn(texts, backing);

  const cited = found.filter(({ cites }) => cites.length > 0).map(({ figures, ...claim }) => claim);
  const sentences = await citations.verify([
    { key: statementsKey(turn.key), seat: turn.seat, content: { evidence: cited }, optional: 'leftover' },
  ]);
  const evidence = citations.of([turn]);
  return {
    turn,
    evidence,
    sentences,
    statements: found.map(({ claim, figures }) => ({ text: claim, figures })),
    failures: [
      ...[...evidence, ...sentences].filter(hasFailed).map(({ claim, reason }) => `- ${claim} (${reason})`),
      ...found
        .filter(({ cites }) => cites.length === 0)
        .map(({ claim, figures }) => `- ${claim} (No receipt for ${figures.join(', ')}.)`),
    ],
  };
}
