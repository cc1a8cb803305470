import { Moot, type DebateRequest } from '../../client';
import type { Status } from '../../domain/debate/record';
import { until } from '../support/harness';
import type { FaultName, ModelServer } from '../support/model-server';
import { panelConfig, panelReply, questionOn, SOURCE } from '../support/panel';

interface Scene {
  protocol: DebateRequest['protocol'];
  /** The status in which it is left. */
  left: Status;
  disputed?: boolean;
  sources?: boolean;
  config?: object;
  /** By model. They are mended before `then`. */
  faults?: Record<string, FaultName>;
  /** What a person does once the debate has ended or waits, or, with a model that hangs, once that is asked. */
  then?: 'approve' | 'revise' | 'reject' | 'retry' | 'cancel' | 'wait';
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
  const { protocol, disputed, then } = scene;
  let faults = scene.faults ?? {};
  models.requests.length = 0;
  models.script = (request) => (faults[request.model] ? { fault: faults[request.model] } : panelReply(request));
  const moot = await Moot.connect({ config: { ...panelConfig(models), ...scene.config }, env, cwd: env.MOOT_HOME });
  try {
    const sources = scene.sources ? [SOURCE] : [];
    await moot.start({
      startedBy: 'recorder',
      id,
      protocol,
      brief: { question: questionOn('east', disputed), sources },
    });
    const hangs = Object.values(faults).includes('hang');
    if (hangs) await until(() => models.requests.some(({ model }) => faults[model] === 'hang'));
    else await moot.watch(id);

    if (then) faults = {};
    if (then === 'retry') await moot.retry(id);
    else if (then === 'cancel') await moot.cancel(id);
    else if (then === 'wait') await moot.watch(id, { until: 'end' });
    else if (then) await moot.review(id, { reviewer: 'Reviewer', decision: then, comment: 'What about antitrust?' });

    const { status, error } = await (hangs ? moot.show(id) : moot.watch(id));
    if (status !== scene.left) throw new Error(`${id} should be left ${scene.left}, but is ${status}. ${error ?? ''}`);
  } finally {
    await moot.close();
  }
}
