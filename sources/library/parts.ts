import { tokensAlone, tokensFollowing } from '../numbered';
import { bySection, type Run } from './document';

/** Each divides a run that no part can hold: a document into pages or sections, and one of those into sentences. */
const DIVISIONS: ((run: Run) => Run[])[] = [
  bySection,
  ({ document, from, to }) =>
    Array.from({ length: to - from }, (_, at) => ({ document, from: from + at, to: from + at + 1 })),
];
/** A run with more characters than this for each token of room is divided without being rendered first. */
const MAX_CHARACTERS_A_TOKEN = 20;

/** Parts that each render in `maxTokens`, but for one whose only sentence is longer. */
export function cutIntoParts(runs: Run[], maxTokens: number): Run[][] {
  const parts: Run[][] = [];
  let room = 0;

  const add = (run: Run, depth: number): void => {
    const { document, from, to } = run;
    const divide = DIVISIONS[depth];
    const characters = document.sentences.end(to - 1) - document.sentences.start(from);
    if (!divide || characters <= maxTokens * MAX_CHARACTERS_A_TOKEN) {
      const part = parts.at(-1);
      const follows = part?.at(-1)?.document === document && part.at(-1)?.to === from;
      const cost = follows ? tokensFollowing(run) : tokensAlone(run);
      if (part && cost <= room) {
        part.push(run);
        room -= cost;
        return;
      }
      const alone = follows ? tokensAlone(run) : cost;
      if (!divide || alone <= maxTokens) {
        parts.push([run]);
        room = maxTokens - alone;
        return;
      }
    }
    for (const piece of divide(run)) add(piece, depth + 1);
  };

  for (const run of runs) if (run.to > run.from) add(run, 0);
  return parts;
}
