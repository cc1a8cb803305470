import type { Brief, Protocol } from '../debate/brief';
import type { Outline } from '../debate/outline';
import type { Settings } from '../config/settings';
import type { Planted } from './planted';

export interface Scenario {
  id: string;
  category: string | null;
  brief: Brief;
  /** The right one of the brief's options, if it is known. */
  answer: string | null;
  /** Only for a data room. No model is shown it. */
  key?: Planted[];
}

/** One turn of a transcript, without its reasoning. */
export interface Speech {
  seat: string;
  round: number;
  text: string;
}

/** A debate that was held elsewhere. */
export interface ImportedDebate {
  scenario: string;
  seconds: number | null;
  has_winner: boolean;
  turns: (Speech & { model: string; state: TurnState })[];
}
export type TurnState = 'whole' | 'likely_cut_off' | 'cut_off_in_reasoning' | 'only_reasoning' | 'empty';

export type Method =
  | { kind: 'debate'; protocol: Protocol; outline?: Outline; max_rounds?: number; settings: Settings }
  | { kind: 'single'; settings: Settings }
  /** Samples until it has spent what the arm `of` spent on the same scenario. */
  | { kind: 'vote'; of: string; settings: Settings }
  /** Studies the sources alone and writes a memo, on what the arm `of` spent on the same scenario. */
  | { kind: 'solo'; of: string; settings: Settings }
  /** Reads the opening turns of the arm `of`, and makes no call. */
  | { kind: 'first_round'; of: string }
  | { kind: 'imported'; debates: ImportedDebate[] };

export type Arm = Method & {
  name: string;
  /** The other arms are held against it. */
  control: boolean;
  /** Every model that it may seat. */
  models: string[];
  /** Changes with whatever could change its answers. */
  version: string;
};

export interface Evaluator {
  reads: 'result' | 'transcript';
  settings: Settings;
  models: string[];
  version: string;
}

/** An experiment with everything settled. Its results are not here: each is a debate in the archive. */
export interface Study {
  format: 1;
  name: string;
  seed: number;
  repeats: number;
  concurrency: number;
  scenarios: Scenario[];
  arms: Arm[];
  evaluator: Evaluator | null;
  /** By model. Null where the provider gives none. */
  digests: Record<string, string | null>;
  warnings: string[];
}

export interface Progress {
  /** Trials and evaluations. */
  total: number;
  /** Those that are behind the experiment, however they ended. */
  done: number;
  /** How many of them this run started, how many of those failed, and the time that they took. */
  ran: number;
  failed: number;
  busy_ms: number;
  /** The arm at work, or `evaluator`. */
  stage: string;
  last_error: string | null;
}
