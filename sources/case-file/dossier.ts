import { hasFailed, idsOf } from '../../domain/evidence/citation';
import { estimateTokens } from '../../domain/models/call';
import { oneLine } from '../../domain/text/printable';
import type { Library } from '../library';
import { inert } from '../../domain/text/inert';
import { largest } from '../library/outline';
import { inOrder } from '../library/ranges';
import { renderRuns } from '../numbered';
import type { Finding } from './findings';

const MAX_OUTLINE_TOKENS = 4000;
const OUTLINE_SHARE = 0.15;
const MAX_CLAIM = 600;
const MAX_REPEATS = 5;

const tagged = (tag: string, ...lines: string[]): string =>
  [`<${tag}>`, ...lines.filter(Boolean), `</${tag}>`].join('\n');

function documentsBlock(library: Library, tokens: number, view: string): string {
  return tagged('documents', library.outline(Math.min(MAX_OUTLINE_TOKENS, tokens)), view);
}

/** The list of documents, and all their text. Their headings are in the text, so the list needs no room for them. */
export function wholeDossier(library: Library, room: number): string {
  const names = Math.min(room - library.tokens(), 30 * library.documents.all.length + 20);
  const documents = documentsBlock(library, names, 'The whole text of every document follows.');
  return `${documents}\n\n${library.render(library.whole())}`;
}

/** The list alone, for seats that get only the passages that a search finds. */
export function searchDossier(library: Library, room: number): string {
  const view = 'You see only some passages of these documents. What is not shown may still be in them.';
  return documentsBlock(library, room * OUTLINE_SHARE, view);
}

/** As many of the findings as fit, each with the sentences that it rests on. */
export function caseDossier(
  library: Library,
  findings: Finding[],
  { room, complete }: { room: number; complete: boolean },
): { text: string; kept: number } {
  const write = (count: number): string => {
    const kept = findings.slice(0, count);
    const view = [
      `The documents are too long to show. A reader went through ${complete ? 'all' : 'only part'} of them, and you see what it picked out.`,
      count < findings.length && `${findings.length - count} lesser findings had no room.`,
    ];
    const runs = kept.flatMap(({ citation }) =>
      idsOf(citation).flatMap((id) => {
        const found = library.documents.find(id);
        return found ? { document: found.document, from: found.index, to: found.index + 1 } : [];
      }),
    );
    // A claim that failed its check is dropped, but the reader still thought that its sentences matter.
    const claims = kept.filter(({ citation }) => !hasFailed(citation)).map(findingLine);
    return [
      `${list}\n${view.filter(Boolean).join(' ')}`,
      claims.length > 0 && tagged('findings', ...claims),
      renderRuns(inOrder(runs, library.documents)),
    ]
      .filter(Boolean)
      .join('\n\n');
  };
  const list = documentsBlock(library, room * OUTLINE_SHARE, '');
  const kept = largest(findings.length, (count) => estimateTokens(write(count)) <= room);
  return { text: write(kept), kept };
}

function findingLine({ citation, repeats }: Finding): string {
  const more = repeats.length > MAX_REPEATS ? ` and ${repeats.length - MAX_REPEATS} more` : '';
  const same = repeats.length > 0 ? `; the same words are in ${repeats.slice(0, MAX_REPEATS).join(', ')}${more}` : '';
  const working = citation.check?.working ? `; ${citation.check.working}` : '';
  return `- ${inert(oneLine(citation.claim, MAX_CLAIM))} (${idsOf(citation).join(', ')}${inert(working)}${same})`;
}
