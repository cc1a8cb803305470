import { createRequire } from 'node:module';
import { shownCitations } from '../domain/render/receipts';
import type { Archive } from '../archive/archive';
import { packagePath } from '../disk/package';
import { NotFoundError } from '../domain/errors';
import type { DebateRecord } from '../domain/debate/record';
import { readExcerpt } from './excerpt';
import type { Excerpt } from './schemas';

/** The file gets passed around, so it holds only enough of a source to show that a quote is fair. */
const CONTEXT = 300;

/** Excerpts are keyed by `HASH:START:END`. */
export type RenderMemoFile = (record: DebateRecord, excerpts: Map<string, Excerpt>) => string;

/** The page's own memo as one HTML file, with no script and nothing to load. */
export async function renderMemoFile(archive: Archive, record: DebateRecord): Promise<string> {
  const excerpts = new Map<string, Excerpt>();
  for (const { check, verdict } of shownCitations(record)) {
    if (verdict !== 'verified' || !check?.span) continue;
    const { source: name, hash, start, end } = check.span;
    try {
      excerpts.set(
        `${hash}:${start}:${end}`,
        await readExcerpt(archive, { name, hash }, { start, end, context: CONTEXT }),
      );
    } catch (error) {
      // The workers may keep another archive. The receipt then has its quote alone.
      if (!(error instanceof NotFoundError)) throw error;
    }
  }
  const { render } = createRequire(__filename)(packagePath('dist/server/page/memo-file.js')) as {
    render: RenderMemoFile;
  };
  return render(record, excerpts);
}
