import { activityInfo, ApplicationFailure } from '@temporalio/activity';
import { CorruptValueError } from '../archive/vault';
import type { Evidence } from '../domain/evidence/citation';
import { InputError } from '../domain/errors';
import type { DebateEvent } from '../domain/debate/events';
import { BAD_INPUT, failureText } from '../domain/failure';
import { attestedText, type ReviewAnswer } from '../domain/review/review';
import type { SourceInput } from '../domain/evidence/source';
import type { Delivery } from '../domain/debate/webhook';
import { checkQuote } from '../sources/quotes';
import { archiveEvents, type Run } from './archive-events';
import { callModel, type CallRequest } from './call-model';
import { Corpora, type CorpusKey } from './corpora';
import { deliverWebhook } from './deliver-webhook';
import type { Dependencies, Services } from './dependencies';
import { whileHeartbeating } from './heartbeat';
import { ModelChecks } from './model-checks';
import { prepare, type PrepareRequest } from './prepare';
import { storeSources } from './store-sources';
import { Studies, type WaveRequest } from './studies';

export type Activities = ReturnType<typeof createActivities>;

// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- `Activities` is inferred from it
export function createActivities(dependencies: Dependencies) {
  const { archive, models } = dependencies;
  const services: Services = { ...dependencies, corpora: new Corpora(archive), checks: new ModelChecks(models) };
  const studies = new Studies(services);

  /** Bad input and a damaged archive fail at once. Any other error, such as a database that is away, is left for Temporal to retry. */
  function heartbeating<Input, Result>(work: (input: Input) => Promise<Result>): (input: Input) => Promise<Result> {
    return (input) =>
      whileHeartbeating(() => work(input)).catch((error: unknown) => {
        if (!(error instanceof InputError || error instanceof CorruptValueError)) throw error;
        throw ApplicationFailure.create({
          type: BAD_INPUT,
          nonRetryable: true,
          ...failureText(error.message, archive.encrypted),
        });
      });
  }

  return {
    callModel: (request: CallRequest) => callModel(services, request),

    prepare: heartbeating((request: PrepareRequest) => prepare(services, request)),

    storeSources: heartbeating(async ({ id, sources }: { id: string; sources: SourceInput[] }) => {
      const stored = await storeSources(archive, sources, (await archive.record(id))?.brief.sources);
      return stored.map((source) => ({ ...source, origin: 'review' as const }));
    }),

    checkQuotes: heartbeating(async (request: { debate: CorpusKey; evidence: Evidence[]; allowed: string[] }) => {
      const { sources } = await services.corpora.get(request.debate);
      return request.evidence.map((evidence) => checkQuote(evidence, sources, request.allowed));
    }),

    nextWave: heartbeating((request: WaveRequest) => studies.nextWave(request)),

    identifyModels: heartbeating((request: { models: string[]; profile?: string }) => studies.identify(request)),

    checkAttestation: heartbeating(
      async ({ id, answer }: { id: string; answer: ReviewAnswer }) =>
        answer.attestation === (await archive.authenticate('attestation', attestedText(id, answer))),
    ),

    deliverWebhook: (delivery: Delivery) => deliverWebhook(dependencies, delivery),

    // Never given up: whatever is wrong with the archive, the events wait in history until it is mended.
    archiveEvents: (batch: { id: string; events: DebateEvent[] }): Promise<{ count: number } | undefined> =>
      whileHeartbeating(async () => {
        await archiveEvents(dependencies, activityInfo().workflowExecution as Run, batch);
        return { count: batch.events.length };
      }),
  };
}
