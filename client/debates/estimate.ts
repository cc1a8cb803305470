import { DEFAULT_PROTOCOL } from '../../domain/debate/brief';
import { InputError } from '../../domain/errors';
import { estimateDebate, type Estimate } from '../../workflows/protocols/estimate';
import { hasModels } from '../../domain/models/seats';
import { resolveSettings } from '../../workflows/protocols/seats';
import { readRequest, type DebateRequest } from './request';
import { chooseSeating } from './seating';
import type { Project, Say } from '../project';

/** Calls no model, and starts and downloads nothing. */
export async function estimateRequest(project: Project, say: Say, request: DebateRequest): Promise<Estimate> {
  const { brief, protocol = DEFAULT_PROTOCOL } = await readRequest(project, say, request);
  const { settings } = await chooseSeating(
    project,
    say,
    protocol,
    request.local ? { models: ['ollama/local'] } : request,
  );
  if (!settings || !hasModels(settings))
    throw new InputError("An estimate needs the seats: give the worker's config with -c, or models with -m.");
  return estimateDebate(protocol, brief, resolveSettings(protocol, settings));
}
