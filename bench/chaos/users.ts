import { setTimeout as sleep } from 'node:timers/promises';
import type { Client } from '@temporalio/client';
import { PROTOCOLS } from '../../workflows/protocols';
import type { DebateRecord } from '../../domain/debate/record';
import type { Decision, Review } from '../../domain/review/review';
import { questionOn, SOURCE } from '../../test/support/panel';
import type { Project } from '../../test/support/project';
import type { Dice } from './dice';
import { ROOM } from '../../test/support/room';

/** The project's config, with a sign-off. */
export const SIGNED_CONFIG = 'signed.yaml';

const ASKED_SHARE = 0.25;
const KILLED_SHARE = 0.25;
const KILLED_WITHIN_MS = 6000;
/** A debate that takes longer is left as it is, for the checks to find. */
const PATIENCE_MS = 4 * 60_000;

export interface Answer {
  debate: string;
  review_id: string;
  reviewer: string;
  decision: Decision;
}

export interface Command {
  args: string[];
  /** Null when it was killed. */
  code: number | null;
  /** The end of stderr, when it printed no record. */
  complaint?: string;
}

/** The nth debate's ID, which is also its subject: its number in letters, so that no figure is added to a claim. */
export const idOf = (nth: number): string =>
  String(nth)
    .padStart(4, '0')
    .replace(/\d/g, (digit) => 'abcdefghij'.charAt(Number(digit)));

/** People at the command line, whose commands get killed, and who then type them again. */
export class Users {
  readonly commands: Command[] = [];
  readonly acknowledged: Answer[] = [];

  constructor(
    private readonly project: Project,
    private readonly client: Client,
    private readonly dice: Dice,
  ) {
    for (const [name, text] of Object.entries({ ...ROOM, [SOURCE.name]: SOURCE.text })) project.write(name, text);
  }

  /** Sees one debate through to its end, or leaves it waiting for review. */
  async hold(nth: number): Promise<void> {
    const { dice } = this;
    const id = idOf(nth);
    const protocol = PROTOCOLS[nth % PROTOCOLS.length]?.name as string;
    // The first of each protocol has both, so that the shortest run meets them.
    const disputed = nth < 4 || dice.chance(0.5, `disputed ${id}`);
    const cites = nth < 4 || dice.chance(0.4, `sources ${id}`);
    const reads = nth < 4 ? protocol === 'adversarial' : dice.chance(0.5, `room ${id}`);
    const files = cites ? [SOURCE.name, ...(reads ? Object.keys(ROOM) : [])] : [];
    const sources = files.flatMap((name) => ['--source', name]);
    const signed = nth < 4 ? protocol === 'council' : dice.chance(0.25, `signed ${id}`);
    const run = ['run', questionOn(id, disputed), '--id', id, '--protocol', protocol, ...sources];
    if (signed) run.push('--config', SIGNED_CONFIG);
    const deadline = Date.now() + PATIENCE_MS;

    let record: DebateRecord | undefined;
    for (let tries = 0; Date.now() < deadline; tries++) {
      const name = `${id} ${tries}`;
      const review = record?.reviews.find(({ state }) => state === 'open');
      if (record?.status === 'completed' && (nth === 1 || dice.chance(ASKED_SHARE, `asked ${id}`))) return this.ask(id);
      if (record && (!review || (nth >= 4 && dice.chance(0.1, `left ${id} ${review.id}`)))) return;
      record = review ? await this.answer(id, review, name, deadline) : (await this.type(run, name, deadline)).record;
      if (!record) await sleep(500);
    }
  }

  /** Each try is another question, so an ask whose command was killed runs beside the next. */
  private async ask(id: string): Promise<void> {
    for (let [tries, deadline] = [0, Date.now() + PATIENCE_MS]; Date.now() < deadline; tries++) {
      const question = `What of point-${idOf(tries)}?`;
      if ((await this.type(['ask', id, question], `${id} ${question}`, deadline)).record) return;
      await sleep(500);
    }
  }

  /** By the command or by a signal. Once it is acknowledged it is sent again, as a flaky integration would. */
  private async answer(id: string, review: Review, name: string, deadline: number): Promise<DebateRecord | undefined> {
    const first = review.id === 'review-1';
    const choices: Decision[] =
      first && review.reason !== 'sign_off' ? ['approve', 'revise', 'revise', 'conclude', 'reject'] : ['approve'];
    const decision = this.dice.pick(choices, `decision ${id} ${review.id}`);
    const answer = {
      review_id: review.id,
      reviewer: `Reviewer ${review.approvals?.length ?? 0} of ${review.id}`,
      decision,
    };
    const comment = 'What about antitrust?';
    const body = { ...answer, comment, ...(first && { review_id: undefined }) };
    const signal = (): Promise<boolean> =>
      this.client
        .withDeadline(Date.now() + 10_000, () => this.client.workflow.getHandle(id).signal('review', body))
        .then(
          () => true,
          () => false,
        );

    const flags = [`--${decision}`, '--review-id', review.id, '--reviewer', answer.reviewer, '--comment', comment];
    const bySignal = this.dice.chance(0.3, `signal ${name}`);
    const typed = bySignal ? undefined : await this.type(['review', id, ...flags], name, deadline);
    if (typed ? typed.err.includes('Recorded: ') : await signal()) {
      this.acknowledged.push({ debate: id, ...answer });
      await signal();
    }
    return typed?.record;
  }

  private async type(args: string[], name: string, deadline: number): Promise<{ record?: DebateRecord; err: string }> {
    const { child, ended } = this.project.background(...args, '--json');
    const doomed = this.dice.chance(KILLED_SHARE, `killed ${name}`);
    const lifeMs = doomed ? this.dice.between(0, KILLED_WITHIN_MS, `life ${name}`) : deadline - Date.now();
    const timer = setTimeout(() => child.kill('SIGKILL'), lifeMs);
    const { code, out, err } = await ended;
    clearTimeout(timer);

    const failed = code !== null && !out;
    this.commands.push({ args, code, ...(failed && { complaint: err.slice(-600).trim() }) });
    return { record: code === null || failed ? undefined : JSON.parse(out), err };
  }
}
