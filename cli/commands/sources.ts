import { loadProject } from '../../client/project';
import { readTexts, searchSources } from '../../client/sources';
import type { CommonFlags } from '../flags';
import { printResult, say } from '../output';

export async function read(paths: string[], options: CommonFlags): Promise<void> {
  const { items, numbered } = await readTexts(await loadProject({ config: options.config }), say, paths);
  printResult(options, items, numbered);
}

export async function search(
  query: string,
  options: CommonFlags & { source: string[]; limit?: number },
): Promise<void> {
  const project = await loadProject({ config: options.config });
  const { items, numbered } = await searchSources(project, say, query, {
    sources: options.source,
    limit: options.limit,
  });
  printResult(options, items, () => numbered() || 'Nothing matches.');
}
