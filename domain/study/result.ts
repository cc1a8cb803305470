import type { DebateRecord, Turn } from '../debate/record';
import type { Call } from '../models/usage';
import type { ImportedDebate, Speech, Study } from './study';
import { sidesOf, type Trial } from './trial';
import { leadersOf, optionNamedIn, winningSample } from './vote';

/** What a trial came to, in the same form for every kind of arm. */
interface Result {
  /** Null when the arm reached no decision, as in a tie. Undefined when its choice cannot be read. */
  choice: string | null | undefined;
  /** The answer as its reader gets it. */
  text: string;
  transcript: Speech[];
}

/** Turns of other kinds check or rank the argument, and are no part of it. */
const SPOKEN = [
  'position',
  'critique',
  'memo',
  'answer',
  'final_answer',
  'case',
  'assessment',
  'ruling',
  'sample',
  'reply',
];

const isOpening = ({ round }: Turn | Call): boolean => round === 1;

function wordsOf(value: unknown): string[] {
  if (typeof value === 'string') return value ? [value] : [];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(wordsOf) : [];
}

function transcriptOf(turns: Turn[]): Speech[] {
  return turns
    .filter(({ kind }) => SPOKEN.includes(kind))
    .map(({ seat, round, content }) => ({ seat, round, text: wordsOf(content).join('\n') }));
}

export function importedDebateOf({ arm, scenario }: Trial): ImportedDebate | undefined {
  return arm.kind === 'imported' ? arm.debates.find((debate) => debate.scenario === scenario.id) : undefined;
}

/** The calls that the arm's answer needed. */
export function callsOf({ arm }: Trial, record: DebateRecord): Call[] {
  return arm.kind === 'first_round' ? record.calls.filter(isOpening) : record.calls;
}

/** Undefined when the trial has no result. An imported one has no record. */
export function resultOf(study: Study, trial: Trial, record: DebateRecord | undefined): Result | undefined {
  const imported = importedDebateOf(trial);
  if (imported) {
    const transcript = imported.turns.filter(({ text }) => text);
    return transcript.length > 0 ? { choice: undefined, text: '', transcript } : undefined;
  }
  if (record?.status !== 'completed') return undefined;
  if (trial.arm.kind === 'first_round') return firstRoundOf(record);
  if (trial.arm.kind === 'debate' || record.memo)
    return { ...conclusion(study, trial, record), transcript: transcriptOf(record.turns) };

  const samples = record.turns.filter(({ kind }) => kind === 'sample') as Turn<{ reasoning: string; answer: string }>[];
  const won = winningSample(samples.map((turn) => ({ turn, answer: turn.content.answer })));
  return (
    won && { choice: won.answer, text: wordsOf(won.turn.content).join('\n'), transcript: transcriptOf([won.turn]) }
  );
}

function conclusion(study: Study, trial: Trial, record: DebateRecord): Omit<Result, 'transcript'> {
  const { memo, ruling, answer, brief } = record;
  if (memo) {
    const { summary, risks, criteria, next_steps, recommendation } = memo;
    const mitigated = risks.map(({ risk, mitigation }) => `${risk} ${mitigation}`);
    const text = wordsOf([summary, mitigated, criteria, next_steps.map(({ action }) => action), recommendation]);
    return { choice: recommendation, text: text.join('\n') };
  }
  if (!ruling) return { choice: optionNamedIn(answer ?? '', brief.options), text: answer ?? '' };
  const [proposer, opponent] = brief.options.length > 0 ? sidesOf(study, trial) : ['for', 'against'];
  return { choice: { proposer, opponent, tie: null }[ruling.winner], text: `${ruling.reasons}\n${ruling.decision}` };
}

function firstRoundOf({ turns, brief }: DebateRecord): Result {
  const opening = turns.filter(isOpening);
  const votes = opening.map(({ content: { stance, text } }) =>
    typeof stance === 'string' ? stance : optionNamedIn(String(text), brief.options),
  );
  const leaders = leadersOf(votes.filter((vote) => vote !== undefined));
  const speakers = leaders.length === 0 ? opening : leaders.map((leader) => opening[votes.indexOf(leader)] as Turn);
  return {
    choice: leaders.length > 1 ? null : leaders[0],
    text: wordsOf(speakers.map(({ content }) => content.position ?? content.text)).join('\n'),
    transcript: transcriptOf(opening),
  };
}
