import { DEFAULT_PROTOCOL } from '../../domain/debate/brief';
import { InputError } from '../../domain/errors';
import { estimateDebate, type Estimate } from '../../workflows/planning/estimate';
import { findProvider } from '../../domain/models/find-provider';
import { lookUpModel } from '../../providers/catalogue';
import { hasModels } from '../../domain/models/seats';
import { atDepth, resolveSettings, toolsFor } from '../../workflows/protocols/seats';
import { readRequest, type DebateRequest } from './request';
import { chooseSeating } from './seating';
import type { Project, Say } from '../project';
import { findProtocol } from '../../loader/protocols';

/** Calls no model, and starts and downloads nothing. */
export async function estimateRequest(project: Project, say: Say, request: DebateRequest): Promise<Estimate> {
  const { brief, protocol: name = DEFAULT_PROTOCOL } = await readRequest(project, say, request);
  const { definition: protocol } = await findProtocol(project, name);
  const { settings } = await chooseSeating(
    project,
    say,
    protocol,
    request.local ? { models: ['ollama/local'] } : request,
  );
  if (!settings || !hasModels(settings))
    throw new InputError("An estimate needs the seats: give the worker's config with -c, or models with -m.");
  const resolved = resolveSettings(protocol, atDepth(protocol, settings, request.depth));
  const seated = Object.values(estimateDebate(protocol, brief, resolved).by_seat).map(async ({ model: id }) => {
    const found = findProvider(project.config.providers, id);
    return [id, found.ok ? await lookUpModel(found.provider, found.model) : {}];
  });
  const tools = toolsFor(protocol, resolved, project.config.tools);
  return estimateDebate(protocol, brief, resolved, Object.fromEntries(await Promise.all(seated)), tools);
}
