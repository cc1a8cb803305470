import type { Command } from 'commander';
import { EXIT } from '../cli/output';

const WIDTH = 110;
const EXIT_CODES = `| exit code | meaning |
| --- | --- |
| ${EXIT.done} | done |
| ${EXIT.failed} | failed: also a rejected or cancelled debate, and a failed gate or verification |
| ${EXIT.badInput} | bad input or config |
| ${EXIT.waitingForReview} | the debate waits for a review |
| ${EXIT.interrupted} | Ctrl-C, which detaches and leaves the debate running. \`gate\` cancels its debates |

\`MOOT_DEBUG=1\` adds the stack trace to an error that moot did not foresee.`;

/** Each command's own help, so that the page and `--help` cannot differ. */
export function commandsPage(program: Command): string {
  const intro = 'Results go to stdout; progress and problems go to stderr. Each section is what `--help` prints.';
  return ['# Commands', intro, EXIT_CODES, ...sections(program, [])].join('\n\n');
}

function sections(command: Command, above: string[]): string[] {
  const names = [...above, command.name()];
  let help = '';
  // Only `outputHelp` includes text from `addHelpText`.
  command
    .configureOutput({ writeOut: (text) => (help += text), getOutHelpWidth: () => WIDTH, getOutHasColors: () => false })
    .outputHelp();
  const visible = command.createHelp().visibleCommands(command);
  return [
    `## ${names.join(' ')}`,
    `\`\`\`text\n${help.trim()}\n\`\`\``,
    ...command.commands.filter((inner) => visible.includes(inner)).flatMap((inner) => sections(inner, names)),
  ];
}
