import { Moot, type DebateRequest } from '../../client';
import type { Status } from '../../domain/debate/record';
import { kindOf, until } from '../support/harness';
import type { FaultName, ModelServer } from '../support/model-server';
import { panelConfig, panelReply, questionOn, SOURCE } from '../support/panel';
import { ROOM, roomReply } from '../support/room';

interface Scene {
  protocol: DebateRequest['protocol'];
  /** The status in which it is left. */
  left: Status;
  disputed?: boolean;
  /** A `room` goes through the reader, and its seats look things up. */
  sources?: true | 'room';
  depth?: DebateRequest['depth'];
  /** The framer finds options for its question. */
  open?: boolean;
  config?: object;
  /** By model. They are mended before `then`. */
  faults?: Record<string, FaultName>;
  /** What a person does once the debate has ended or waits, or, with a model that hangs, once that is asked. */
  then?: 'approve' | 'revise' | 'reject' | 'retry' | 'cancel' | 'wait' | 'ask';
}

const waiting = { disputed: true, left: 'waiting_for_review' } as const;
const noSynthesizer = { synthesizer: 'no_money', 'synthesizer.spare': 'no_money' } as const;

/** Each becomes a debate of its name. Add one for every new path through the workflow. */
export const SCENES: Record<string, Scene> = {
  decision: { protocol: 'decision', left: 'completed' },
  'decision-waiting': { protocol: 'decision', ...waiting },
  'decision-sources-approved': {
    protocol: 'decision',
    left: 'completed',
    sources: true,
    disputed: true,
    then: 'approve',
  },
  'decision-sources-revised-waiting': { protocol: 'decision', ...waiting, sources: true, then: 'revise' },
  'decision-retried-waiting': { protocol: 'decision', ...waiting, faults: noSynthesizer, then: 'retry' },
  'decision-cancelled': { protocol: 'decision', left: 'cancelled', faults: { operator: 'hang' }, then: 'cancel' },
  'decision-open-quick': { protocol: 'decision', left: 'completed', depth: 'quick', open: true },
  'decision-room-asked': { protocol: 'decision', left: 'completed', depth: 'quick', sources: 'room', then: 'ask' },
  'decision-room-thorough-waiting': { protocol: 'decision', ...waiting, depth: 'thorough', sources: 'room' },
  'decision-half-signed': {
    protocol: 'decision',
    left: 'waiting_for_review',
    config: { review: { sign_off: 2 } },
    then: 'approve',
  },
  council: {
    protocol: 'council',
    left: 'completed',
    faults: { skeptic: 'retired_model', builder: 'empty', historian: 'overload' },
  },
  'council-waiting': { protocol: 'council', ...waiting, config: { budget: { max_tokens: 1700, on_exceed: 'review' } } },
  adversarial: { protocol: 'adversarial', left: 'completed', sources: true },
  'adversarial-waiting': { protocol: 'adversarial', ...waiting },
  'adversarial-rejected': { protocol: 'adversarial', left: 'rejected', disputed: true, then: 'reject' },
  'adversarial-unanswered': {
    protocol: 'adversarial',
    left: 'completed',
    disputed: true,
    config: { review: { timeout: '200ms' } },
    then: 'wait',
  },
  duel: { protocol: 'duel', left: 'completed' },
  'duel-waiting': {
    protocol: 'duel',
    ...waiting,
    sources: true,
    config: { grounding: { unverified: 'review' } },
    faults: { grounder: 'refusal', 'grounder.spare': 'refusal' },
  },
  // Last, so that its call is still in flight when the worker stops.
  'decision-running': { protocol: 'decision', left: 'running', faults: { synthesizer: 'hang' } },
};

export async function play(id: string, scene: Scene, models: ModelServer, env: NodeJS.ProcessEnv) {
  const { protocol, depth, disputed, then } = scene;
  let faults = scene.faults ?? {};
  models.requests.length = 0;
  models.script = (request) => {
    if (faults[request.model]) return { fault: faults[request.model] };
    if (scene.open && kindOf(request) === 'framing') return { json: { open: true, options: ['buy', 'build'] } };
    return (scene.sources === 'room' && roomReply(request)) || panelReply(request);
  };
  const moot = await Moot.connect({ config: { ...panelConfig(models), ...scene.config }, env, cwd: env.MOOT_HOME });
  try {
    const room = scene.sources === 'room' ? Object.entries(ROOM).map(([name, text]) => ({ name, text })) : [];
    const sources = scene.sources ? [SOURCE, ...room] : [];
    await moot.start({
      startedBy: 'recorder',
      id,
      protocol,
      depth,
      brief: { question: questionOn('east', disputed), sources },
    });
    const hangs = Object.values(faults).includes('hang');
    if (hangs) await until(() => models.requests.some(({ model }) => faults[model] === 'hang'));
    else await moot.watch(id);

    if (then) faults = {};
    if (then === 'retry') await moot.retry(id);
    else if (then === 'ask') await moot.ask(id, 'Is Northwind-east growing?', { by: 'Reviewer' });
    else if (then === 'cancel') await moot.cancel(id);
    else if (then === 'wait') await moot.watch(id, { until: 'end' });
    else if (then) await moot.review(id, { reviewer: 'Reviewer', decision: then, comment: 'What about antitrust?' });

    const { status, error } = await (hangs ? moot.show(id) : moot.watch(id));
    if (status !== scene.left) throw new Error(`${id} should be left ${scene.left}, but is ${status}. ${error ?? ''}`);
  } finally {
    await moot.close();
  }
}
