import { shortHash } from '../domain/text/hash';
import type { Briefing } from './briefing';
import { dossier, passages } from './sources';
import { textTask, type Task, type Text } from './task';

/** A protocol's own words, sent as they are, after the sources. */
export function sayTask(brief: Briefing, prompt: string): Task<Text> {
  return textTask('answer', {
    about: shortHash(prompt).slice(0, 8),
    looksUp: true,
    compose: () => ({ user: [dossier(brief), passages(brief, prompt, 1), prompt] }),
  });
}
