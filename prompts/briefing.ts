import type { Brief } from '../domain/debate/brief';
import type { Conflict, Gap } from '../domain/evidence/case-file';
import type { Dossier } from '../domain/models/prompt';

/** What seats are told of their position, and how much is asked of them. */
export interface Situation {
  today: string;
  /** The models are weak or the budget is tight, so replies are kept short. */
  terse: boolean;
  /** The options are the framer's, so a seat may argue for another. */
  framed: boolean;
  /** Absent until the sources have been read, and when there are none. */
  dossier?: Omit<Dossier, 'query'>;
  conflicts: Conflict[];
  gaps: Gap[];
}

/** The brief, as prompts get it. */
export interface Briefing extends Brief {
  /**
   * Absent in a debate that release 0.1.0 began. Its prompts must stay as they were: its budget was held by their
   * length, so other words could replay as other calls.
   */
  situation?: Situation;
}

/** Seats see the sources with sentence IDs, and cite by those. */
export function isNumbered({ situation, sources }: Briefing): boolean {
  return situation !== undefined && sources.length > 0;
}

export function isRoomy({ situation }: Briefing): boolean {
  return situation?.terse === false;
}

/** What to search the sources for. A follow-up may name its subject only in the earlier question, which opens the background. */
export function subjectOf({ question, background = '' }: Brief): string {
  return `${question} ${background.slice(0, 300)}`.trim();
}
