import { shortHash } from '../domain/text/hash';
import { textTask, type Task, type Text } from './task';

/** A protocol's own words, sent as they are. */
export function sayTask(prompt: string): Task<Text> {
  return textTask('answer', { about: shortHash(prompt).slice(0, 8), compose: () => ({ user: [prompt] }) });
}
