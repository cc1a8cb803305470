import { activityInfo, ApplicationFailure } from '@temporalio/activity';
import { CorruptValueError } from '../archive/crypto/vault';
import type { Lookup } from '../domain/evidence/case-file';
import type { Claim, Evidence } from '../domain/evidence/citation';
import { InputError } from '../domain/errors';
import { BAD_INPUT, failureText } from '../domain/failure';
import { attestedText, type ReviewAnswer } from '../domain/review/review';
import type { SourceInput } from '../domain/evidence/source';
import type { Delivery } from '../domain/debate/webhook';
import { checkQuote } from '../sources/citing/v1/check';
import { checkClaim } from '../sources/citing/check';
import { statementsIn, type Backing } from '../sources/citing/statements';
import { archiveEvents, type Batch } from './archive-events';
import { compileCaseFile, measureCoverage, type CompileRequest, type CoverageRequest } from './reading/case-file';
import { lookUp, type LookupRequest } from './reading/look-up';
import { planReading, type PlanRequest } from './reading/plan';
import { callModel, type CallRequest } from './calls/call-model';
import { Corpora, type CorpusKey } from './reading/corpora';
import { deliverWebhook } from './deliver-webhook';
import type { Dependencies, Services } from './dependencies';
import { whileHeartbeating } from './heartbeat';
import { ModelChecks } from './prepare/model-checks';
import { storeAdded } from './prepare/store-sources';
import { earlierItems, type ItemsRequest } from './prepare/long-lists';
import type { PrepareRequest } from './prepare/opening';
import { prepare } from './prepare/debate';
import { prepareAsk, type PrepareAskRequest } from './prepare/ask';
import { storeText } from './calls/stored';
import { Studies, type WaveRequest } from './studies';
import { Templates, type Run } from './calls/templates';
import { callTool, listTools, type ListRequest, type ToolRequest } from './reading/tools';

export type Activities = ReturnType<typeof createActivities>;

// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- `Activities` is inferred from it
export function createActivities(dependencies: Dependencies) {
  const { archive, models } = dependencies;
  const services: Services = {
    ...dependencies,
    corpora: new Corpora(archive),
    checks: new ModelChecks(models),
    templates: new Templates(dependencies.client),
  };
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

    prepareAsk: heartbeating((request: PrepareAskRequest) => prepareAsk(services, request)),

    storeSources: heartbeating(({ id, sources }: { id: string; sources: SourceInput[] }) =>
      storeAdded(archive, id, sources),
    ),

    earlierItems: heartbeating((request: ItemsRequest) => earlierItems(archive, request)),

    storeText: heartbeating((text: string) => storeText(archive, text)),

    planReading: heartbeating((request: PlanRequest) => planReading(services, request)),

    compileCaseFile: heartbeating((request: CompileRequest) => compileCaseFile(services, request)),

    measureCoverage: heartbeating((request: CoverageRequest) => measureCoverage(services, request)),

    lookUp: heartbeating((request: LookupRequest) => lookUp(services, request)),

    listTools: heartbeating((request: ListRequest) => listTools(services, request)),

    callTool: heartbeating((request: ToolRequest) => callTool(services, request)),

    checkClaims: heartbeating(
      async (request: { debate: CorpusKey; claims: Claim[]; lookups: Lookup[]; allowed: string[] }) => {
        const { library } = await services.corpora.get(request.debate);
        await library.prepare();
        return request.claims.map((claim) => checkClaim(claim, { ...request, documents: library.documents }));
      },
    ),

    // An activity, so that a change to the rules for figures cannot change how a history replays.
    findStatements: async ({ texts, backing, brief }: { texts: string[]; backing: Backing[]; brief: string[] }) =>
      texts.flatMap((text) => statementsIn(text, backing, brief)),

    /** For the debates that release 0.1.0 began. */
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
    archiveEvents: (batch: Batch): Promise<{ count: number } | undefined> =>
      whileHeartbeating(async () => {
        await archiveEvents(services, activityInfo().workflowExecution as Run, batch);
        return { count: batch.events.length };
      }),
  };
}
