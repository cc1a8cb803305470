import { constraintsOf } from '../domain/debate/brief';
import type { TrailEvent } from './chain';
import type { Writer } from './scope';

const MAX_WORDS = 2000;
const MAX_WORD_LENGTH = 40;
/** Scripts that put no space between words are searched a character at a time. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/gu;

/** The distinct words of a text, without case, accents or an English plural. */
export function wordsOf(text: string): string[] {
  const folded = text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .toLowerCase()
    .replace(UNSPACED, ' $& ');
  const words = (folded.match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu) ?? []).map((word) =>
    [...word.replace(/(?<=..)ies$/, 'y').replace(/(?<=..[^s])s$/, '')].slice(0, MAX_WORD_LENGTH).join(''),
  );
  return [...new Set(words)].slice(0, MAX_WORDS);
}

function searchableText(event: TrailEvent): (string | undefined)[] {
  switch (event.type) {
    case 'started': {
      const { question, options, client, background, sources } = event.brief;
      const names = sources.map((source) => source.name);
      return [client, question, ...options, ...constraintsOf(event.brief), background, ...names];
    }
    case 'memo':
      return [event.memo.recommendation, event.memo.summary, ...event.memo.risks.map(({ risk }) => risk)];
    case 'answer':
      return [event.answer];
    case 'ruling':
      return [event.ruling.decision, event.ruling.reasons];
    case 'outcome':
      return [event.outcome.note, ...event.outcome.risks.map(({ kind }) => kind)];
    default:
      return [];
  }
}

export async function indexWords({ db, vault }: Writer, debate: string, events: TrailEvent[]): Promise<void> {
  const words = events.flatMap((event) => wordsOf(searchableText(event).join(' ')));
  if (words.length === 0) return;
  const known = await db.selectFrom('terms').select('terms').where('debate_id', '=', debate).executeTakeFirst();
  const tags = new Set([...(known?.terms.trim().split(' ') ?? []), ...words.map((word) => vault.tag('word', word))]);
  // Sorted, so that the order of the tags says nothing about the text.
  const terms = ` ${[...tags].sort().join(' ')} `;
  await db
    .insertInto('terms')
    .values({ debate_id: debate, terms })
    .onConflict((conflict) => conflict.column('debate_id').doUpdateSet({ terms }))
    .execute();
}
