import type { Archive } from '../../archive/archive';
import type { BriefInput } from '../../domain/debate/brief';
import { InputError } from '../../domain/errors';
import type { DebateRecord } from '../../domain/debate/record';
import { conclusionOf } from '../../domain/debate/conclusion';
import type { SourceRef } from '../../domain/evidence/source';
import { sourceFromText } from '../../sources/snapshot';

const MAX_RECALLED = 5;

/** The client's related past decisions and their outcomes, as sources. A fork is not told its parent's. */
export async function recall(
  archive: Archive,
  brief: BriefInput,
  parent?: string,
): Promise<{ sources: SourceRef[]; confidential: boolean }> {
  if (!brief.recall) return { sources: [], confidential: false };
  if (!brief.client)
    throw new InputError('recall needs a client, whose past decisions it looks up: add client to the brief.');
  const related = await archive.related(brief.client, [brief.question, ...brief.options].join(' '), MAX_RECALLED + 1);
  const past = related.filter(({ id }) => id !== parent).slice(0, MAX_RECALLED);
  const loaded = past.map((record) => sourceFromText(`past-decision-${record.id}`, accountOf(record)));
  await archive.putSnapshots(loaded.map(({ snapshot }) => snapshot));
  return {
    sources: loaded.map(({ ref }) => ({ ...ref, origin: 'memory' })),
    confidential: past.some((record) => record.confidential),
  };
}

function accountOf(record: DebateRecord): string {
  const { outcome, started_at, brief } = record;
  const risks = outcome?.risks.map(
    ({ kind, foreseen }) => `A risk came true, ${foreseen ? 'as foreseen' : 'unforeseen'}: ${kind}.`,
  );
  return [
    `On ${started_at.slice(0, 10)} this was debated: ${brief.question}`,
    `The conclusion: ${conclusionOf(record)?.text}`,
    outcome ? `The outcome was ${outcome.result}. ${outcome.note}` : 'No outcome has been recorded.',
    ...(risks ?? []),
  ].join('\n\n');
}
