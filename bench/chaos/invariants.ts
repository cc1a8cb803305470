import type { Called } from '../../domain/debate/events';
import type { Status } from '../../domain/debate/record';
import type { Evidence, Trace } from './evidence';
import { promptOf, type Served } from './providers';

const RESUME_MS = 10_000;
const SOUND_ENDINGS: Partial<Record<Status, string>> = {
  completed: 'COMPLETED',
  rejected: 'COMPLETED',
  waiting_for_review: 'RUNNING',
};

/** Each returns what breaks it, in words. */
export const INVARIANTS = {
  'every debate ends or waits for review, and every ask is answered': ({ debates, asks }) =>
    [...debates, ...asks]
      .filter(({ archived, workflow }) => !archived || !workflow || SOUND_ENDINGS[archived] !== workflow)
      .map(({ id, archived, workflow }) => `${id} is ${archived} in the archive and ${workflow} in Temporal`),

  'no call whose result reached history is made again': (evidence) =>
    callsOf(evidence).flatMap(({ name, answeredAt, requests }) => {
      if (answeredAt === undefined) return [];
      if (requests.length === 0) return [`${name} was answered, but no such request was made`];
      return requests.some(({ at }) => at > answeredAt) ? [`${name} was made again`] : [];
    }),

  'a sound request is repeated only after the death of its worker': ({ served, outages }) =>
    repeatsIn(served)
      .filter(([a, b]) => !outages.some(({ kind, from, to }) => kind === 'worker' && a.at < to && from < b.at))
      .map(([a, b]) => `${a.subject}: ${a.prompt.slice(0, 30)} was sent again after ${seconds(b.at - a.at)}`),

  "a dead worker uses up none of a model's attempts": (evidence) =>
    callsOf(evidence)
      .filter(({ call, requests }) => {
        const failed = call.attempts.filter(({ fault }) => fault).length;
        return call.attempts.length === 0 || failed > requests.filter(({ fault }) => fault).length;
      })
      .map(({ name, call }) => `${name} failed through no fault of the model: ${JSON.stringify(call.attempts)}`),

  'every acknowledged review counts exactly once': ({ debates, acknowledged }) =>
    acknowledged.flatMap(({ debate, review_id, reviewer, decision }) => {
      const events = debates.find(({ id }) => id === debate)?.events ?? [];
      const signed = events.filter((event) => event.type === 'approved' && event.approval.reviewer === reviewer);
      const closed = events.filter(
        (event) => event.type === 'review_closed' && event.resolution?.reviewer === reviewer,
      );
      // The last approval of a sign-off also closes it.
      const counted = (signed.length > 0 ? signed : closed).map((event) =>
        event.type === 'approved'
          ? `approve ${event.id}`
          : event.type === 'review_closed' && `${event.resolution?.decision} ${event.id}`,
      );
      const sent = `${decision} ${review_id}`;
      return counted.join() === sent ? [] : [`${debate}: "${sent}" counted as [${counted.join(', ')}]`];
    }),

  'a result that needs a sign-off is final only with all its approvals': ({ debates }) =>
    debates
      .filter(({ archived, events: [started], events }) => {
        const needed = (started?.type === 'started' && started.settings.review.sign_off) || 0;
        const signers = events.flatMap((event) => (event.type === 'approved' ? event.approval.reviewer : []));
        return archived === 'completed' && new Set(signers).size < needed;
      })
      .map(({ id }) => `${id} completed without its approvals`),

  'the archive verifies, and has every answer that history has': ({ debates, asks, verification }) => [
    ...verification.problems.map(({ debate, where, problem }) => `${debate}, ${where}: ${problem}`),
    ...(verification.debates === debates.length ? [] : [`${verification.debates} debates were verified`]),
    ...[...debates, ...asks].flatMap((debate) =>
      Object.keys(debate.answered)
        .filter((id) => !calledIn(debate).some(({ call }) => call.id === id))
        .map((id) => `${debate.id} ${id} is not in the archive`),
    ),
  ],

  'a replay gives each event the kind and the time that the archive has': ({ debates, asks }) =>
    [...debates, ...asks].flatMap(({ id, events, replayed }) => {
      if (typeof replayed === 'string') return [`${id}: ${replayed}`];
      const changed = replayed.find(({ seq, type, at }) =>
        events.some((event) => event.seq === seq && (event.type !== type || event.at !== at)),
      );
      return changed ? [`${id}: event ${changed.seq} replays as ${changed.type} at ${changed.at}`] : [];
    }),

  'work resumes within 10 s of a restart': (evidence) =>
    [...evidence.debates, ...evidence.asks]
      .map((debate) => ({ id: debate.id, ...longestStall(debate, evidence) }))
      .filter(({ ms }) => ms > RESUME_MS)
      .map(({ id, ms, from }) => `${id} stood still for ${seconds(ms)} from ${new Date(from).toISOString()}`),

  'a command that fails says why, and never blames a sound brief': ({ commands }) =>
    commands
      .filter(({ args, code, complaint }) => {
        if (complaint === undefined) return false;
        return (
          !/^moot: /m.test(complaint) || /MOOT_DEBUG|\n\s+at /.test(complaint) || (args[0] === 'run' && code === 2)
        );
      })
      .map(({ args, code, complaint }) => `moot ${args.slice(0, 2).join(' ')} exited ${code}: ${complaint}`),
} satisfies Record<string, (evidence: Evidence) => string[]>;

export const seconds = (ms: number): string => `${(ms / 1000).toFixed(1)} s`;

export function breachesIn(evidence: Evidence): Record<string, string[]> {
  return Object.fromEntries(Object.entries(INVARIANTS).map(([name, check]) => [name, check(evidence)]));
}

const calledIn = ({ events }: Trace): Called[] => events.filter((event) => event.type === 'call');

function byPrompt(served: Served[]): Map<string, Served[]> {
  const groups = new Map<string, Served[]>();
  for (const request of served) groups.set(request.prompt, [...(groups.get(request.prompt) ?? []), request]);
  return groups;
}

/** Each archived call, with the requests for its prompt that the model server saw. */
function callsOf({
  debates,
  asks,
  served,
}: Evidence): (Called & { name: string; answeredAt?: number; requests: Served[] })[] {
  const groups = byPrompt(served);
  return [...debates, ...asks].flatMap((debate) =>
    calledIn(debate).map((called) => {
      const { call, prompt } = called;
      const model = call.model.slice(call.model.indexOf('/') + 1);
      const requests = groups.get(promptOf(model, 'messages' in prompt ? prompt.messages : [])) ?? [];
      return { ...called, name: `${debate.id} ${call.id}`, answeredAt: debate.answered[call.id], requests };
    }),
  );
}

/** Each request that the model answered or would have, with the same request made after it. */
export function repeatsIn(served: Served[]): [Served, Served][] {
  return [...byPrompt(served).values()].flatMap((requests) =>
    requests.flatMap((request, index): [Served, Served][] => {
      const next = requests[index + 1];
      return next && !request.fault ? [[request, next]] : [];
    }),
  );
}

/** The longest time with every part up in which the debate did no work, and waited for no model and no person. */
export function longestStall(debate: Trace, { served, outages }: Evidence): { ms: number; from: number } {
  const { id, worked, events } = debate;
  const waits = events.flatMap((event) => {
    if (event.type !== 'review_opened') return [];
    const closed = events.find((other) => other.type === 'review_closed' && other.id === event.review.id);
    return [{ from: Date.parse(event.at), to: closed ? Date.parse(closed.at) : Infinity }];
  });
  const excused = [
    ...worked.map((at) => ({ from: at, to: at })),
    ...served
      .filter(({ subject }) => subject === id.split('/')[0])
      .map(({ at, endedAt }) => ({ from: at, to: endedAt })),
    ...outages.filter(({ kind }) => kind !== 'providers'),
    ...waits,
  ].sort((a, b) => a.from - b.from);

  let longest = { ms: 0, from: 0 };
  let reached = Math.min(...worked);
  for (const { from, to } of excused.filter((span) => span.from <= Math.max(...worked))) {
    if (from - reached > longest.ms) longest = { ms: from - reached, from: reached };
    reached = Math.max(reached, to);
  }
  return longest;
}
