import type { Message, Tool } from '../models/call';
import type { Conflict, Coverage, Gap, Lookup, Reading } from '../evidence/case-file';
import type { Citation } from '../evidence/citation';
import type { Ask } from './ask';
import type { Memo, Ranking, Ruling } from './memo';
import type { PromptMessage } from '../models/prompt';
import type { DebateRecord, FinalStatus, Outcome, RedFlag, Routing, Turn } from './record';
import type { Block } from '../render/document';
import type { Resolution, Review } from '../review/review';
import type { Score } from '../review/score';
import type { CallOptions, Settings } from '../config/settings';
import type { SourceRef, Span } from '../evidence/source';
import type { Call } from '../models/usage';

/** A debate that release 0.1.0 began has none of the optional fields. */
export type Started = { type: 'started'; run_id: string } & Pick<
  DebateRecord,
  'id' | 'protocol' | 'brief' | 'started_by' | 'parent' | 'confidential' | 'settings' | 'fingerprint'
> &
  Partial<
    Pick<DebateRecord, 'trial' | 'outline' | 'models' | 'procedure' | 'skipped' | 'options' | 'precedent' | 'tools'>
  >;

export interface PromptByReference {
  /** Left out on the way to the archive, when the call's input in history has it. */
  template?: PromptMessage[];
  passages: Span[][];
  /**
   * The call did not confirm this template. A workflow composes its prompts anew on every replay, so after an upgrade
   * they may differ from what was sent. The archive then takes the template from the activity's input in history.
   */
  unconfirmed?: true;
}

export interface Called {
  type: 'call';
  call: Call;
  options: CallOptions;
  /** What each attempt said, rejected replies included, in the order of `call.attempts`. */
  replies: { text: string; reasoning: string }[];
  /** A snapshot that holds the replies. In the workflow, `replies` is then empty. */
  stored?: string;
  /** The snapshots in which the prompt's long texts travelled. They are purged with the debate. */
  texts?: string[];
  /** In the workflow, passages are references. In the archive, these are the messages exactly as sent. */
  prompt: PromptByReference | { messages: Message[] };
}

export interface Ending {
  status: FinalStatus;
  error: string | null;
  failure?: DebateRecord['failure'];
}

/** Everything that can happen in a debate. The record is a fold over these, and the archive stores them. */
export type EventBody =
  | Started
  | ({ type: 'resumed'; run_id: string; settings: Settings; fingerprint: string } & Pick<Started, 'models' | 'outline'>)
  | { type: 'sources_added'; sources: SourceRef[] }
  | { type: 'asking'; call: string; turn: string; seat: string; round: number; kind: string; model: string }
  | Called
  | { type: 'turn' | 'lookup_turn'; turn: Turn }
  | { type: 'framed'; options: string[] }
  /** The reader is about to read so many parts. */
  | { type: 'reading'; parts: number }
  /** The snapshots are what the panel is shown, and the reader's replies that a fork takes over. */
  | { type: 'case_file'; reading: Reading; snapshots: string[] }
  | { type: 'findings'; findings: Citation[] }
  | { type: 'cross_checked'; conflicts: Conflict[]; gaps: Gap[] }
  /** The MCP tools, as models are told of them. */
  | { type: 'tools_listed'; tools: Tool[] }
  | { type: 'lookup'; lookup: Lookup }
  | { type: 'coverage'; coverage: Coverage }
  | { type: 'absent'; seat: string; round: number; error: string }
  | { type: 'routed'; routing: Routing }
  | { type: 'diversity'; diversity: number }
  /** All the scores of one round of judging, and the arguments that were put to the judges. */
  | { type: 'scored'; round: number; subjects: string[]; scores: Score[] }
  /** Replaces the citations of the turn. */
  | { type: 'citations'; turn: string; citations: Citation[] }
  | { type: 'red_flag'; red_flag: RedFlag }
  | { type: 'review_opened'; review: Review }
  /** One of the approvals that a sign-off needs. The last is followed by `review_closed`. */
  | { type: 'approved'; id: string; approval: Resolution }
  | { type: 'review_closed'; id: string; resolution: Resolution | null }
  | { type: 'memo'; memo: Memo }
  | { type: 'ranked'; rankings: Ranking[] }
  | { type: 'answer'; answer: string }
  | { type: 'ruling'; ruling: Ruling }
  /** What a protocol's own `render` made of the result. */
  | { type: 'rendered'; blocks: Block[] }
  | { type: 'warning'; warning: string }
  /** These two are only among an ask's events. */
  | ({ type: 'questioned'; settings: Settings } & Pick<Ask, 'question' | 'by'>)
  | { type: 'replied'; ask: Ask }
  | ({ type: 'finished' } & Ending);

/** `seq` counts from 0 and carries on across a retry. */
export type DebateEvent = EventBody & { seq: number; at: string };

/** Added to the archive after the debate has ended, so it has no place in the workflow's sequence. */
export interface OutcomeEvent {
  type: 'outcome';
  at: string;
  outcome: Outcome;
}

/** Some of the events of one ask. They have a sequence of their own, so asks can run side by side. */
export interface AskEvent {
  type: 'ask';
  at: string;
  /** The ask's ID, and the run of its workflow. */
  ask: string;
  run_id: string;
  events: DebateEvent[];
}

/** What the record is folded from. */
export type RecordEvent = DebateEvent | OutcomeEvent | AskEvent;
