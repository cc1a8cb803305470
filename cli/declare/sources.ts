import type { Command } from 'commander';
import { CONFIG, repeated } from './options';

export function declareSources(program: Command): void {
  program
    .command('read')
    .description('print documents as the panel gets them, with no model or engine')
    .argument('<path...>', 'files, folders, globs or allowed URLs')
    .option(...CONFIG)
    .option('--json', 'print each name, its text without IDs, and its warnings')
    .action(async (paths, options) => (await import('../commands/sources')).read(paths, options));

  program
    .command('search')
    .description('print the passages that the search tool finds, best first')
    .argument('<query>', 'what to look for')
    .requiredOption('--source <path>', 'a file, folder, glob or allowed URL to search; repeat it', repeated)
    .option('--limit <n>', 'how many passages (default: 10)', Number)
    .option(...CONFIG)
    .option('--json', 'print the result as JSON')
    .action(async (query, options) => (await import('../commands/sources')).search(query, options));
}
