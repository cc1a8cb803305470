import type { Command } from 'commander';

const WIDTH = 110;

/** Each command's own help, so that the page and `--help` cannot differ. */
export function commandsPage(program: Command): string {
  const intro = 'Results go to stdout; progress and problems go to stderr. Each section is what `--help` prints.';
  return ['# Commands', intro, ...sections(program, [])].join('\n\n');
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
