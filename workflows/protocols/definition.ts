import type { z } from 'zod';
import type { Settings, Work } from '../../domain/config/settings';
import type { Brief } from '../../domain/debate/brief';
import type { Memo, Ruling } from '../../domain/debate/memo';
import type { Step } from '../../domain/debate/outline';
import type { DebateRecord } from '../../domain/debate/record';
import type { Block } from '../../domain/render/document';
import type { Resolution } from '../../domain/review/review';
import type { ReplyType, Wording } from '../../prompts/task';
import type { Question } from '../runtime/reviews';
import type { Debate } from '../turns/debate';

/** What a debate comes to: free text in Markdown, a decision memo, or a ruling between two sides. */
export type Result = ({ answer: string } | { memo: Memo } | { ruling: Ruling }) & { amend?: Amendment };

/** Lets whoever is asked to sign a result off have it changed. Without one, they can only approve or reject it. */
export interface Amendment {
  /** `decisions` are those beside approve and reject. */
  question: Pick<Question, 'decisions' | 'stakes' | 'subjects' | 'overrides'>;
  apply(answer: Resolution): Promise<Result>;
}

export type { Step };

/** All that moot knows of a protocol. Only `name`, `seats` and `run` are needed. */
export interface ProtocolDefinition<Own = unknown> {
  /** What `-p` takes, and the config key of its settings. */
  name: string;
  /** One line, for people who choose a protocol. */
  description?: string;
  /** The seats that a debate cannot start without. */
  seats: readonly string[] | ((settings: Settings, own: Own) => string[]);
  /** Seats that sit only when the config gives them a model. */
  optionalSeats?: readonly string[];
  /** Seats that should not share a model, or a provider, where their fallbacks allow it. */
  apart?: { seats: readonly string[]; by: 'model' | 'provider' };
  /** For the router: seats whose work is the same whatever the question. */
  work?: Record<string, Work>;
  /** Its seats cite the sources, so a debate with sources needs a grounder. */
  cites?: boolean;
  /** It heeds `settings.depth`. Any other protocol refuses `--depth`. */
  depths?: boolean;
  /** The most turns that a protocol from a file may ask for. Default 200, and at most 1,000. */
  maxTurns?: number;

  /** Its section of the config, which its functions get as `own`. A protocol from a file has it under `protocol_settings`. */
  settings?: z.ZodType<Own>;
  /** Completes the settings before a debate starts. It may throw an InputError. */
  resolveSettings?(settings: Settings): Settings;
  /** The part of its section that the release gate guards, once it is built in. Default: all of it. */
  guardedSettings?(settings: Settings): Record<string, unknown>;
  /** The instructions that `prompts_dir` can replace. */
  wordings?: Wording[];
  /** The types of its structured tasks. Once it is built in, workers know them, and their schemas stay out of history. */
  replies?: ReplyType<unknown, unknown>[];

  /** The calls that it usually makes. Default: one speech from each seat. */
  estimate?(brief: Brief, settings: Settings, own: Own): Step[];
  /** Whether there is enough to write a result from, if the budget runs out now. Default: any turn of round 1. */
  canConclude?(record: DebateRecord): boolean;
  /** Work on the brief that needs no sources. It is done while they are read, and before `run`. */
  frame?(debate: Debate, own: Own): Promise<void>;
  /** Runs in Temporal's sandbox, and again on every replay: it may use nothing but `debate` and pure code. */
  run(debate: Debate, own: Own): Promise<Result>;
  /** The body of the result, from which every format is made. Default: the answer. */
  render?(record: DebateRecord): Block[];
}

/** What seats a debate and sizes it. */
export type Rules = Omit<ProtocolDefinition, 'run'>;

export function defineProtocol<Own>(definition: ProtocolDefinition<Own>): ProtocolDefinition {
  return definition as ProtocolDefinition;
}
