import { loadProject } from '../../client/project';
import { InputError } from '../../domain/errors';
import { oneLine } from '../../domain/text/printable';
import { loadWordings } from '../../loader/protocols';
import type { CommonFlags } from '../flags';
import { columns, printResult } from '../output';

export async function prompts(name: string | undefined, flags: CommonFlags): Promise<void> {
  const project = await loadProject({ config: flags.config });
  const own = project.config.settings.prompts;
  const all = (await loadWordings(project)).map(({ name, text }) => ({
    name,
    replaced: name in own,
    text: own[name] ?? text,
  }));
  if (name === undefined) {
    return printResult(flags, all, () =>
      columns(all.map((each) => [each.name, each.replaced ? 'yours' : 'built in', oneLine(each.text, 80)])),
    );
  }
  const wording = all.find((each) => each.name === name);
  if (!wording) throw new InputError(`No prompt is called "${name}". \`moot prompts\` lists them.`);
  printResult(flags, wording, () => wording.text);
}
