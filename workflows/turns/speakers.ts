import { z } from 'zod';
import type { Turn } from '../../domain/debate/record';
import { idsOf, type Citation, type Claim } from '../../domain/evidence/citation';
import { withoutIds } from '../../domain/evidence/inline-ids';
import { withoutRemoved } from '../../domain/evidence/removal';
import type { Resolution } from '../../domain/review/review';
import { settleScores, type FinalScore } from '../../domain/review/score';
import { shortHash } from '../../domain/text/hash';
import { evidenceList, styleOf } from '../../prompts/fields';
import { jsonSchemaOf, replyTask } from '../../prompts/reply-task';
import { saying, type Saying } from '../../prompts/say';
import { textTask, type Task, type TaskSpec } from '../../prompts/task';
import { rulesOf } from '../protocols';
import type { Argument } from '../protocols/decision/prompts/score';
import { judgeArguments, scoresQuestion } from '../protocols/decision/scoring';
import type { AskOptions } from './ask';
import type { Debate } from './debate';
import { Concluded, SeatUnfilled, together } from './endings';

export interface TurnOptions extends Saying {
  /** Where the turn stands in the transcript. Default 1. */
  round?: number;
}

export type ReplyOptions = TurnOptions & {
  /** Adds `evidence` to the reply: claims that cite the sources, each with the verdict of its check. */
  cite?: boolean;
};

export type Evidence = Pick<Citation, 'claim' | 'verdict' | 'reason'> & { cites: string[] };
/** A reply, with its evidence if the options asked for that. */
export type Cited<Reply, Options> = Options extends { cite: true } ? Reply & { evidence: Evidence[] } : Reply;
export type Scored = FinalScore & { reasons: string[] };

export interface PersonOptions {
  /** The answer so far, in Markdown, for the person to read. */
  draft?: string;
  /** Lets the person answer `revise`, with a comment and new sources. */
  revise?: boolean;
}

const SCORES_STAKES = "The debate goes on with the judges' mean, or with your scores.";

/** A structured turn to ask for, and how to read its answer. */
interface Question<Reply> {
  task: Task<object>;
  read(turn: Turn<object>): Promise<Reply>;
}

/** Puts a protocol's own words to seats, judges and people, with no task for it to compose. */
export class Speakers {
  private readonly times = new Map<string, number>();
  /** What each seat said last in this run. The record may hold later turns, from before a retry. */
  private readonly latest = new Map<string, Turn<{ evidence: Claim[] }>>();

  constructor(private readonly debate: Debate) {}

  async say(seat: string, prompt: string, { round = 1, ...options }: TurnOptions): Promise<string> {
    const spec = this.numbered(seat, round, saying(this.debate.brief, prompt, options));
    const turn = await this.take(seat, round, textTask('answer', spec));
    this.latest.set(seat, { ...turn, content: { ...turn.content, evidence: [] } });
    return turn.content.text;
  }

  async ask<Reply>(seat: string, prompt: string, schema: z.ZodType<Reply>, options: ReplyOptions): Promise<Reply> {
    const { task, read } = this.question(seat, prompt, schema, options);
    return read(await this.take(seat, options.round ?? 1, task));
  }

  async askAll<Reply>(
    seats: readonly string[],
    promptFor: (seat: string) => string,
    schema: z.ZodType<Reply>,
    { quorum = 1, ...options }: ReplyOptions & { quorum?: number },
  ): Promise<{ seat: string; reply: Reply }[]> {
    const { debate } = this;
    const share: AskOptions = debate.shareOfRound(seats.length);
    const asked = seats.map(async (seat) => {
      const { task, read } = this.question(seat, promptFor(seat), schema, options);
      const turn = await debate.tryAsk(seat, options.round ?? 1, task, share);
      return turn ? [{ seat, reply: await read(turn) }] : [];
    });
    const replies = (await together(asked)).flat();
    if (debate.concluded && replies.length < quorum) throw new Concluded();
    debate.requireQuorum(replies, quorum);
    return replies;
  }

  async judge(seats: readonly string[]): Promise<Scored[]> {
    const { debate } = this;
    const cases = seats.map((seat) => {
      const position = this.latest.get(seat);
      if (!position) throw new Error(`${seat} has said nothing to judge.`);
      return { seat, position } as Argument;
    });
    const round = Math.max(...cases.map(({ position }) => position.round));
    const judged = await judgeArguments(
      debate,
      round,
      cases.map(async (argument) => argument),
    );
    if (debate.concluded) throw new Concluded();
    const question = scoresQuestion(debate, judged);
    const answer = await debate.review(
      question && { ...question, stakes: SCORES_STAKES, decisions: ['approve', 'override', 'reject'] },
    );
    return settleScores([...seats], judged.scores, judged.disputes, answer?.scores).map((score) => ({
      ...score,
      reasons: judged.scores.filter(({ subject }) => subject === score.subject).map(({ reasons }) => reasons),
    }));
  }

  askPerson(question: string, { draft, revise }: PersonOptions): Promise<Resolution | undefined> {
    if (draft) this.debate.note({ type: 'answer', answer: draft });
    const matter = `question/${shortHash([question, draft])}`;
    return this.debate.review({
      key: `${matter}/${this.count(matter)}`,
      reason: 'question',
      question,
      stakes: 'The debate goes on with your comment, unless you reject it.',
      decisions: revise ? ['approve', 'revise', 'reject'] : ['approve', 'reject'],
    });
  }

  private question<Reply>(
    seat: string,
    prompt: string,
    schema: z.ZodType<Reply>,
    options: ReplyOptions,
  ): Question<Reply> {
    const { debate } = this;
    const { round = 1, cite } = options;
    if (cite && !rulesOf(debate.record).cites)
      throw new Error('`cite` needs `cites: true` in the protocol, which seats a grounder.');
    if (cite && (!(schema instanceof z.ZodObject) || 'evidence' in schema.shape))
      throw new Error('`cite` needs a z.object() with no `evidence` of its own.');
    const cites = Boolean(cite) && debate.numbered && options.sources !== false;
    // Providers take only an object.
    const isBare = !jsonSchemaOf(schema).properties;
    const asked: z.ZodType = cites
      ? (schema as z.ZodType as z.ZodObject).safeExtend({ evidence: evidenceList(styleOf(debate.brief), 1, 4) })
      : isBare
        ? z.object({ answer: schema })
        : schema;
    const spec = this.numbered(seat, round, saying(debate.brief, prompt, options, jsonSchemaOf(asked)));
    return {
      task: replyTask('reply', asked as z.ZodType<unknown, object>, spec),
      read: async (turn) => {
        const parsed = asked.parse(turn.content) as { answer: Reply; evidence: Claim[] };
        const { evidence: own, ...content } = turn.content as { evidence?: unknown };
        const said = {
          ...turn,
          content: {
            ...content,
            ...(!cites && own !== undefined && { support: own }),
            evidence: cites ? parsed.evidence : [],
          },
        };
        this.latest.set(seat, said);
        if (!cite) return (isBare ? parsed.answer : parsed) as Reply;
        const evidence = (await debate.citations.verify([said])).map((one): Evidence => ({
          claim: withoutIds(one.claim),
          cites: idsOf(one),
          verdict: one.verdict,
          reason: one.reason,
        }));
        return withoutRemoved({ ...parsed, evidence }, debate.record) as Reply;
      },
    };
  }

  /** A protocol that catches the error goes on without the seat, and the record must say so. */
  private async take<Reply>(seat: string, round: number, task: Task<Reply>): Promise<Turn<Reply>> {
    try {
      return await this.debate.ask(seat, round, task);
    } catch (error) {
      if (error instanceof SeatUnfilled) this.debate.noteAbsent(seat, round, error);
      throw error;
    }
  }

  /** The same words to the same seat again are a new turn, and the same one on a retry. */
  private numbered(seat: string, round: number, spec: TaskSpec): TaskSpec {
    return { ...spec, about: `${spec.about}/${this.count(`${round}/${seat}/${spec.about}`)}` };
  }

  private count(matter: string): number {
    const nth = (this.times.get(matter) ?? 0) + 1;
    this.times.set(matter, nth);
    return nth;
  }
}
