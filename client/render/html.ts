import { createRequire } from 'node:module';
import type { Archive } from '../../archive/archive';
import { packagePath } from '../../disk/package';
import { NotFoundError } from '../../domain/errors';
import type { Span } from '../../domain/evidence/source';
import { descendants } from '../../domain/render/tree';
import { readExcerpt, type Excerpt } from '../debates/excerpt';
import { layOut, type DocumentFile } from './layout';

/** The file gets passed around, so it holds only enough of a source to show that a quote is fair. */
const CONTEXT = 300;

export type RenderHtml = (file: DocumentFile, excerpts: Map<Span, Excerpt>) => string;

/** One HTML file, drawn by the web page's own components, with no script and nothing to load. */
export async function toHtml(file: DocumentFile, archive: Pick<Archive, 'snapshot'>): Promise<string> {
  const excerpts = new Map<Span, Excerpt>();
  for (const node of descendants(layOut(file.content).notes)) {
    if (node.type !== 'sourceLink') continue;
    const { source: name, hash, start, end } = node.span;
    try {
      excerpts.set(node.span, await readExcerpt(archive, { name, hash }, { start, end, context: CONTEXT }));
    } catch (error) {
      // The workers may keep another archive. The receipt then has its quote alone.
      if (!(error instanceof NotFoundError)) throw error;
    }
  }
  const bundle = createRequire(__filename)(packagePath('dist/server/page/memo-file.js')) as { render: RenderHtml };
  return bundle.render(file, excerpts);
}
