import { EARLIER_QUESTION, type Brief } from '../domain/debate/brief';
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
  /** What reviewers said in the debates that this one was forked from. */
  remarks?: string[];
  /** Some seat may call an MCP tool, so there may be rows to cite even with no sources. */
  hasTools?: boolean;
}

/** The brief, as prompts get it. */
export interface Briefing extends Brief {
  /**
   * Absent in a debate that release 0.1.0 began. Its prompts must not change: their length
   * decides what the budget reserves, so other wording could break its replay.
   */
  situation?: Situation;
}

/** Seats see the sources with sentence IDs, and cite by those. */
export function isNumbered({ situation, sources }: Briefing): boolean {
  return situation !== undefined && (sources.length > 0 || Boolean(situation.hasTools));
}

export function isRoomy({ situation }: Briefing): boolean {
  return situation?.terse === false;
}

/** What to search the sources for. A follow-up may name its subject only in an earlier question, which the background has. */
export function subjectOf({ question, background = '' }: Brief): string {
  const earlier = background.split('\n').filter((line) => line.startsWith(EARLIER_QUESTION));
  const lines = earlier.length > 0 ? earlier.map((line) => line.slice(EARLIER_QUESTION.length)) : [background];
  return [question, ...lines.map((line) => line.slice(0, 300))].join(' ').trim();
}
