import { EARLIER_QUESTION, withConstraints, type Protocol } from '../../domain/debate/brief';
import { choicesOf, conclusionOf } from '../../domain/debate/conclusion';
import { ConflictError } from '../../domain/errors';
import { inForce } from '../../domain/evidence/source';
import type { DebateRecord } from '../../domain/debate/record';
import { oneLine } from '../../domain/text/printable';
import type { OnLaunch, Started } from './launch';
import { readRecord } from './read';
import type { BriefRequest, DebateRequest } from './request';
import type { Project, Say } from '../project';
import type { Stores } from '../stores';
import { startDebate } from './start';

export interface ForkRequest extends Omit<DebateRequest, 'brief'> {
  /** A new question, asked with the earlier conclusion as background. */
  followUp?: string;
  /** Fields to replace. Named constraints are merged, and sources are added. */
  changes?: Partial<BriefRequest>;
}

const MAX_BACKGROUND = 20_000;
/** A council's long answer must not push the first question, and so the subject, out of the background. */
const MAX_CONCLUSION = 4000;

export async function forkDebate(
  stores: Stores,
  project: Project,
  say: Say,
  id: string,
  { followUp, changes = {}, ...request }: ForkRequest,
  onLaunch?: OnLaunch,
): Promise<Started> {
  const parent = await readRecord(stores, id);
  const { brief } = parent;
  const { constraints: changed = {} } = changes;
  const constraints = Array.isArray(changed) ? changed : withConstraints(brief.constraints, changed);
  const sources = [
    ...inForce(brief.sources).filter(({ origin }) => !origin || origin === 'review'),
    ...(changes.sources ?? []),
  ];
  const protocol: Protocol = request.protocol ?? changes.protocol ?? parent.protocol;
  const isWhatIf = protocol === parent.protocol && (changes.question ?? brief.question) === brief.question;
  const forked = {
    ...brief,
    // The framer would word its options afresh, and the two conclusions could not then be compared.
    ...(isWhatIf && parent.options.length > 0 && { options: choicesOf(parent) }),
    ...(followUp !== undefined && followUpOf(parent, followUp)),
    ...changes,
    constraints,
    sources,
  };
  const depth = request.depth ?? (protocol === parent.protocol ? parent.settings.depth : undefined);
  return startDebate(stores, project, say, { ...request, protocol, depth, brief: forked }, { parent, onLaunch });
}

function followUpOf(parent: DebateRecord, question: string): Partial<BriefRequest> {
  const conclusion = conclusionOf(parent);
  if (!conclusion)
    throw new ConflictError(`${parent.id} has reached no conclusion to follow up. Fork it without a question.`);
  const background = [
    EARLIER_QUESTION + oneLine(parent.brief.question, 2000),
    `It concluded: ${conclusion.text.slice(0, MAX_CONCLUSION)}`,
    parent.brief.background,
  ];
  return { question, options: [], background: background.filter(Boolean).join('\n').slice(0, MAX_BACKGROUND) };
}
