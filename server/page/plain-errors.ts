import { capital } from '../../domain/render/words';

/** The API's fields, by the names that the page gives them. Any other is its own name, in words. */
const NAMES: Record<string, string> = {
  as_of: 'As of',
  since: 'From',
  until: 'To',
  period: 'By',
  sources: 'Documents',
  started_by: 'Your name',
};
const FIELD = /^(?:brief\.)?([a-z]+(?:_[a-z]+)*)(?:\.(\d+))?(?:\.\w+)*: (.*)$/s;

function plainReason(reason: string): string {
  const [, most, unit] = /^Too big: expected \w+ to have <=(\d+) (characters|items)/.exec(reason) ?? [];
  if (most) return `the limit is ${Number(most).toLocaleString('en-US')} ${unit === 'items' ? 'lines' : unit}`;
  if (reason.startsWith('Too small: expected string')) return 'this is empty';
  return reason.startsWith('Invalid ') ? 'this is not one of the choices' : reason;
}

/** The API names a field by its path, as in `brief.options.2: …`. A person knows it as "Options, line 3". */
export function plainError(message: string): string {
  const problems = message.replace(/^bad \w+: /, '').split(/; (?=[a-z][\w.]*: )/);
  const found = problems.map((problem) => FIELD.exec(problem));
  // A file's name has dots too, but never stands for a field.
  if (!found.every((match) => match !== null) || /^(?!brief\.)[^:]*\.[a-z]\w{0,4}: /.test(message)) return message;
  return found
    .map(([, field = '', index, reason = '']) => {
      const name = NAMES[field] ?? capital(field.replaceAll('_', ' '));
      return `${name}${index ? `, line ${Number(index) + 1}` : ''}: ${plainReason(reason).replace(/\.$/, '')}.`;
    })
    .join('\n');
}
