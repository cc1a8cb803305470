import { condition, TemporalFailure } from '@temporalio/workflow';
import type { DebateRecord } from '../../domain/debate/record';
import { withoutRemoved } from '../../domain/evidence/removal';
import { seatName } from '../../domain/models/seats';
import { linesOf } from '../../prompts/blocks';
import type { ProtocolDefinition, Result } from '../protocols/definition';
import { checkCall, checkRendering, checkResult } from '../protocols/own/checks';
import { evaluate, MAX_TURNS, type Bundle } from '../protocols/own/evaluate';
import { ProtocolError, type Trace } from '../protocols/own/trace';
import type { Debate } from '../turns/debate';
import { Concluded, ModelsFailed, OverBudget, Rejected, Unaffordable } from '../turns/endings';
import { claimsQuestion } from '../turns/review-questions';
import { noteResult } from '../turns/sign-off';

const DEFAULT_TURNS = 200;
const MAX_QUESTIONS = 20;
const MAX_OTHER_CALLS = 1000;

/** A protocol from a file, held so that no mistake in it can leave its workflow running. */
export function supervised(bundle: Bundle): ProtocolDefinition {
  const { definition, trace } = evaluate(bundle);
  const { frame, maxTurns = DEFAULT_TURNS } = definition;
  const supervisor = new Supervisor(trace, maxTurns);

  async function resultOf(debate: Debate, work: (guarded: Debate) => Promise<Result>): Promise<Result> {
    try {
      const { amend, ...result } = checkResult(await supervisor.watch(debate, work));
      return {
        ...(await finish(debate, result as Result, definition)),
        amend: amend && { ...amend, apply: (answer) => resultOf(debate, () => amend.apply(answer)) },
      };
    } catch (error) {
      const ending = trace.stop(supervisor.explain(error));
      if (ending instanceof Concluded) return { answer: allThatWasSaid(debate.record) };
      throw ending;
    }
  }

  return {
    ...definition,
    frame: frame && ((debate, own) => supervisor.watch(debate, (guarded) => frame(guarded, own))),
    run: (debate, own) => resultOf(debate, (guarded) => definition.run(guarded, own)),
  };
}

async function finish(debate: Debate, returned: Result, { render }: ProtocolDefinition): Promise<Result> {
  await debate.citations.settled();
  const result = withoutRemoved(returned, debate.record);
  if (debate.settings.grounding.unverified === 'review') noteResult(debate, result, { provisional: true });
  const question = claimsQuestion(debate, 1, debate.record.citations);
  if (question) await debate.review({ ...question, decisions: ['approve', 'reject'] });
  // It is recorded, so that the result reads the same when the file has changed or gone.
  if (render) debate.note({ type: 'rendered', blocks: checkRendering(render({ ...debate.record, ...result })) });
  return result;
}

/** The result when a reviewer concludes a protocol that has no closing turn. */
function allThatWasSaid({ turns, settings }: DebateRecord): string {
  const speeches = turns
    .filter(({ round }) => round > 0)
    .map(({ seat, round, content: { evidence, ...content } }) => {
      const text = typeof content.text === 'string' ? content.text : linesOf(content).replace(/^/gm, '- ');
      return `### ${seatName(seat, settings)}, round ${round}\n\n${text}`;
    });
  return ['The debate was concluded before it had an answer. This is what had been said.', ...speeches].join('\n\n');
}

const isAny = (error: unknown, kinds: (abstract new (...args: never[]) => unknown)[]): boolean =>
  kinds.some((kind) => error instanceof kind);

/** A protocol may catch these and go on. Any other error of the debate's ends it, caught or not. */
const SURVIVABLE = [ModelsFailed, Concluded, Unaffordable];

class Supervisor {
  /** The calls to the debate that are being waited for. */
  private pending = 0;
  private readonly used = { turns: 0, questions: 0, calls: 0 };

  constructor(
    private readonly trace: Trace,
    private readonly maxTurns: number,
  ) {}

  /** Settles when `work` and the calls that it began have, or when it can go no further. */
  async watch<Value>(debate: Debate, work: (debate: Debate) => Promise<Value>): Promise<Value> {
    const { trace } = this;
    const outcome: { returned?: Value; thrown?: unknown; where?: string } = {};
    void new trace.Promise<Value>((resolve) => resolve(work(this.guard(debate, debate)))).then(
      (returned) => Object.assign(outcome, { returned, where: trace.where }),
      (thrown: unknown) => Object.assign(outcome, { thrown }),
    );
    const isOver = (): boolean =>
      Boolean(trace.stopped) || 'thrown' in outcome || ('returned' in outcome && !this.pending);
    let stalled = false;
    while (!isOver() && !stalled) {
      await condition(() => isOver() || !this.pending);
      // A condition of the protocol's own may have come true in the same instant.
      stalled = !isOver() && !(await condition(() => isOver() || this.pending > 0, '1s'));
    }

    const unobserved = [...trace.unobserved.values()].filter((error) => !(error instanceof Concluded));
    const errors = [
      ...(trace.stopped ? [trace.stopped.error] : []),
      ...('thrown' in outcome ? [outcome.thrown] : []),
      ...unobserved,
    ];
    if (errors.length > 0) throw this.explain(errors[0]);
    if (stalled)
      throw trace.explain('this waits for something that will never happen. A protocol can wait only for the debate.');
    trace.where = outcome.where ?? trace.where;
    return outcome.returned as Value;
  }

  /** The debate's own endings stay as they are. Anything else is the protocol's mistake. */
  explain(error: unknown, where?: string): unknown {
    return isAny(error, [...SURVIVABLE, Rejected, OverBudget, TemporalFailure])
      ? error
      : this.trace.explain(error, where);
  }

  private guard<Part extends object>(part: Part, debate: Debate): Part {
    return new Proxy(part, {
      get: (_, key) => {
        const value: unknown = Reflect.get(part, key);
        if (typeof value === 'function')
          return (...args: unknown[]) =>
            this.call(debate, part === debate ? String(key) : '', args, () => value.apply(part, args));
        return part === debate && ['citations', 'seating', 'caseFile'].includes(String(key))
          ? this.guard(value as object, debate)
          : value;
      },
    });
  }

  private call(debate: Debate, method: string, args: unknown[], invoke: () => unknown): unknown {
    const { trace } = this;
    const { where } = trace;
    const fail = (error: unknown): unknown =>
      isAny(error, SURVIVABLE) ? error : trace.stop(this.explain(error, where));
    try {
      if (trace.stopped) throw trace.stopped.error;
      this.count(method, checkCall(method, args, debate.record));
      const result = invoke();
      if (!(result instanceof Promise)) return result;
      // These two wait for the protocol's own code, which may be stuck.
      if (method === 'untilConcluded' || (method === 'waitUntil' && args[1] === undefined))
        return trace.Promise.resolve(result);
      this.pending += 1;
      return new trace.Promise((resolve, reject) => {
        const settled = (): void => {
          this.pending -= 1;
          trace.resetSteps();
        };
        result.finally(settled).then(resolve, (error: unknown) => reject(fail(error)));
      });
    } catch (error) {
      throw fail(error);
    }
  }

  private count(method: string, turns: number): void {
    const { used, maxTurns } = this;
    const over = (limit: string): ProtocolError => this.trace.explain(`the protocol has reached its limit of ${limit}`);
    if (turns > 0) used.turns += turns;
    else used[method === 'askPerson' || method === 'review' ? 'questions' : 'calls'] += 1;
    if (used.turns > maxTurns)
      throw over(`${maxTurns} turns. Look for a loop that does not end, or set maxTurns, up to ${MAX_TURNS}.`);
    if (used.questions > MAX_QUESTIONS) throw over(`${MAX_QUESTIONS} questions to a person.`);
    if (used.calls > MAX_OTHER_CALLS) throw over(`${MAX_OTHER_CALLS} calls to the debate beside its turns.`);
  }
}
