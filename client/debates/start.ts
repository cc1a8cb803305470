import { randomBytes } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { DEFAULT_PROTOCOL, type Brief, type Protocol } from '../../domain/debate/brief';
import { ConflictError, InputError } from '../../domain/errors';
import type { DebateRecord } from '../../domain/debate/record';
import { launch, type OnLaunch, type Started } from './launch';
import { readRecord } from './read';
import { checkOptions, truncateSkipped, readRequest, type DebateRequest, type SeatingOptions } from './request';
import { chooseSeating } from './seating';
import type { Project, Say } from '../project';
import { findRules } from '../protocols';
import type { Stores } from '../stores';
import { spaced } from '../../domain/text/spaced';

/** Resolves once the worker has checked the seats and opened the debate. */
export async function startDebate(
  stores: Stores,
  project: Project,
  say: Say,
  request: DebateRequest,
  { parent, onLaunch }: { parent?: DebateRecord; onLaunch?: OnLaunch } = {},
): Promise<Started> {
  const { brief, protocol, loaded, skipped } = await readRequest(project, say, request);
  if (parent?.brief.client !== undefined) {
    const identify = await stores.archive.identifier();
    if (identify(parent.brief.client) !== identify(brief.client ?? ''))
      throw new InputError(
        `A fork stays with the client ${parent.brief.client}. Start a new debate for another client.`,
      );
  }
  const id = request.id ?? newId();
  if (await stores.archive.head(id)) return attach(stores, id, brief, protocol);

  const { settings, provider } = await chooseSeating(
    project,
    say,
    await findRules(project, protocol ?? DEFAULT_PROTOCOL),
    request,
    parent?.settings,
  );
  await stores.archive.putSnapshots(loaded.map(({ snapshot }) => snapshot));
  const unmended = (parent?.skipped ?? []).filter(
    ({ name }) => ![...brief.sources, ...skipped].some((other) => other.name === name),
  );
  const input = {
    brief,
    protocol,
    settings,
    review: request.review,
    depth: request.depth,
    skipped: truncateSkipped([...unmended, ...skipped]),
    started_by: request.startedBy,
    parent: parent?.id,
  };
  const started = await launch(stores, say, { id, input, provider, config: project.config, onLaunch });
  return started.attached ? attach(stores, id, brief, protocol) : started;
}

function newId(): string {
  return `${new Date().toISOString().slice(0, 10).replaceAll('-', '')}-${randomBytes(4).toString('hex')}`;
}

/** Carries on a failed or cancelled debate under the config as it is now. No finished turn is asked for again. */
export async function retryDebate(
  stores: Stores,
  project: Project,
  say: Say,
  id: string,
  options: SeatingOptions = {},
  onLaunch?: OnLaunch,
): Promise<Started> {
  checkOptions(options);
  const { status, brief, protocol, settings: earlier, trial } = await readRecord(stores, id);
  // The config's seats would take the place of the arm's, and change what was measured.
  if (trial === 'experiment')
    throw new ConflictError(`${id} is part of an experiment. Run that again with --retry-failed.`);
  if (trial === 'gate') throw new ConflictError(`${id} is a test of the gate's. Run the gate again.`);
  if (status !== 'failed' && status !== 'cancelled') {
    throw new ConflictError(`${id} is ${spaced(status)}. Only a failed or cancelled debate can be retried.`);
  }
  const { settings, provider } = await chooseSeating(
    project,
    say,
    await findRules(project, protocol),
    options,
    earlier,
  );
  const review = options.review ?? (earlier.review.mode === 'flag' ? 'flag' : undefined);
  // The record says that it has ended a moment before the workflow closes.
  await stores.temporal.request((client) =>
    client.workflow
      .getHandle(id)
      .result()
      .catch(() => undefined),
  );
  const input = { brief: { question: brief.question }, protocol, settings, review, resume: true };
  return launch(stores, say, { id, input, provider, config: project.config, onLaunch });
}

async function attach(stores: Stores, id: string, brief: Brief, protocol: Protocol | undefined): Promise<Started> {
  const earlier = await readRecord(stores, id);
  const essence = ({ sources, ...rest }: Brief): unknown =>
    JSON.parse(JSON.stringify([rest, sources.filter(({ origin }) => !origin).map(({ hash }) => hash)]));
  if (
    isDeepStrictEqual(essence(earlier.brief), essence(brief)) &&
    (protocol ?? earlier.protocol) === earlier.protocol
  ) {
    return { id, attached: true };
  }
  throw new ConflictError(`The ID ${id} belongs to a debate with another brief or protocol. Choose another ID.`);
}
