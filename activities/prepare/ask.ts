import { MAX_ASKS } from '../../domain/debate/ask';
import { digestOf, type Digest } from '../../domain/debate/digest';
import { openRecord } from '../../domain/debate/fold';
import type { DebateRecord } from '../../domain/debate/record';
import { InputError } from '../../domain/errors';
import type { Citation } from '../../domain/evidence/citation';
import { windowOf } from '../../domain/models/facts';
import { ANSWERER, optionsOf } from '../../domain/models/seats';
import { correctionsOf } from '../../domain/review/correction';
import { NO_PRECEDENT } from '../../domain/review/precedent';
import { checkClaim } from '../../sources/citing/check';
import type { Library } from '../../sources/library';
import type { Rules } from '../../workflows/protocols/definition';
import type { AskInput } from '../../workflows/protocols/schemas';
import { ASSUMED_WINDOW, isTerse, sizeReading } from '../../workflows/planning/sizing';
import { seatAsk } from './ask-seating';
import type { Services } from '../dependencies';
import { doubtsAbout } from './doubts';
import type { Prepared } from './debate';
import { planOf, type ReadingPlan } from '../reading/plan';
import { PROCEDURE } from '../../domain/debate/procedure';

const RULES: Rules = {
  name: 'ask',
  seats: [ANSWERER],
  // The digest of the debate takes as much room as several speeches.
  estimate: () => [{ seat: ANSWERER, calls: 1, reads: 5, writes: 'speech', seesSources: true, cites: true }],
};
const DIGEST = { share: 1 / 6, least: 500, terse: 2000, roomy: 8000 };

export interface PrepareAskRequest {
  runId: string;
  at: string;
  input: AskInput;
}

export interface PreparedAsk extends Prepared {
  digest: Digest;
  /** Absent when there are no sources. */
  plan?: ReadingPlan;
}

/** Seats an ask, opens it in the debate's trail, and gathers what the answerer is shown. It needs only the archive. */
export async function prepareAsk(services: Services, { runId, at, input }: PrepareAskRequest): Promise<PreparedAsk> {
  const { archive, profiles, checks, corpora } = services;
  const { debate: id, question, by = null } = input;
  const { id: profile, config } = await profiles.get(input.profile).catch((error: Error) => {
    throw new InputError(error.message);
  });
  const debated = await archive.record(id);
  if (!debated?.ended_at) throw new InputError(`The worker's archive has no debate called ${id} that has ended.`);
  if (debated.asks.length >= MAX_ASKS)
    throw new InputError(`${id} has had ${MAX_ASKS} asks, which is the limit. Fork it to ask more.`);

  const { settings, models, warnings } = await seatAsk(checks, config, debated, input);
  const opening = { type: 'questioned', question, by, settings, seq: 0, at } as const;
  await archive.addAskEvents(id, { ask: input.id, run_id: runId, events: [opening] });

  // An ask is a debate of one turn over the same sources. The debate's own protocol may be gone, and has no part in it.
  const started = {
    ...debated,
    run_id: runId,
    protocol: RULES.name,
    outline: null,
    // What the tools returned can be cited, but none is called again.
    tools: debated.tools.map((grant) => ({ ...grant, seats: [] })),
    procedure: PROCEDURE,
    settings,
    models,
  };
  const { lookups, conflicts, gaps, brief } = debated;
  // A reviewer's verdict on a claim holds for an answer that makes it again.
  const made = debated.reviews.flatMap(({ resolution }) => correctionsOf(resolution));
  const precedent = { ...NO_PRECEDENT, corrections: [...debated.precedent.corrections, ...made] };
  const record = { ...openRecord({ type: 'started', ...started }, at), lookups, conflicts, gaps, precedent };
  const setup = { ...record, protocol: RULES };
  const terse = isTerse(setup);

  const { library } = await corpora.get({ id, sources: brief.sources.length });
  await library.prepare();
  const sizing = sizeReading(setup, { tokens: library.tokens() });
  // The reader has been through the sources once, and its findings are in the digest.
  const searching = { mode: 'search', room: Math.min(sizing.room, settings.grounding.passage_tokens) } as const;
  const shown = { ...sizing, ...(sizing.mode !== 'whole' && searching) };
  const citations = withIds(debated, library);

  return {
    record,
    next: opening.seq + 1,
    ask: input.id,
    digest: digestOf({ ...debated, citations }, question, digestTokens(record, terse)),
    plan: brief.sources.length > 0 ? await planOf(archive, library, shown, '') : undefined,
    terse,
    warnings,
    unavailable: {},
    doubts: doubtsAbout(Object.keys(models), settings, services.home),
    profile,
    trusted: Object.keys(config.providers).filter((name) => config.providers[name]?.trusted),
    searchable: false,
    encrypted: archive.encrypted,
    webhooks: [],
  };
}

function digestTokens({ settings, models }: DebateRecord, terse: boolean): number {
  const free = (settings.seats[ANSWERER]?.model ?? []).map((model) => {
    const { context_tokens = models[model]?.context_tokens ?? ASSUMED_WINDOW, max_tokens } = optionsOf(
      ANSWERER,
      model,
      settings,
    );
    return windowOf({ ...models[model], context_tokens }) - max_tokens;
  });
  return Math.max(DIGEST.least, Math.min(DIGEST.share * Math.min(...free), DIGEST[terse ? 'terse' : 'roomy']));
}

/** Procedure 1 cites by quote. The quote locates the sentences, so that the answerer can cite them by ID. */
function withIds({ citations, settings }: DebateRecord, { documents }: Library): Citation[] {
  return citations.map((citation) => {
    if (citation.quotes || citation.verdict !== 'verified') return citation;
    const checked = checkClaim(citation, { documents, lookups: [], allowed: settings.grounding.allowed });
    return { ...citation, ...checked, ...(checked.verdict === 'unchecked' && { verdict: 'verified' }) };
  });
}
