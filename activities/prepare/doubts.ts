import { grounderMarks } from '../../disk/grounders';
import type { Settings } from '../../domain/config/settings';

/** A size of one billion parameters or less in a model's name, as in `smollm2:360m` or `qwen3-0.6b`. */
const TINY = /[:_-](?:\d{2,3}m|0\.\d+b|1(?:\.[01])?b)(?![a-z\d])/i;

/** Why the word of each of these models is not to be relied on, if it sits as grounder. */
export function doubtsAbout(models: string[], settings: Settings, home: string): Record<string, string> {
  const marks = grounderMarks(home);
  return Object.fromEntries(
    models.flatMap((model) => {
      const mark = marks[model];
      if (mark)
        return mark.passed ? [] : [[model, `failed moot doctor's test, with ${mark.right} of ${mark.total} right`]];
      return TINY.test(model) || settings.models[model]?.weak ? [[model, 'is a very weak model']] : [];
    }),
  );
}
