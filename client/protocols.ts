import { externalTemporal } from '../engine/temporal/target';
import { findProtocol, loadProtocols, UnknownProtocolError } from '../loader/protocols';
import type { Rules } from '../workflows/protocols/definition';
import type { Project } from './project';

export interface ProtocolSummary {
  name: string;
  description: string | null;
  depths: boolean;
}

/** The protocols that a debate can be started with. One whose file has a mistake is left out. */
export async function listProtocols(project: Project): Promise<ProtocolSummary[]> {
  const { found } = await loadProtocols(project);
  return found.map(({ definition: { name, description = null, depths = false } }) => ({ name, description, depths }));
}

/** For starting a debate. A worker elsewhere may have a protocol that this config lacks, and refuses one that it has not. */
export async function findRules(project: Project, name: string): Promise<Rules> {
  try {
    return (await findProtocol(project, name)).definition;
  } catch (error) {
    if (error instanceof UnknownProtocolError && externalTemporal(project.env)) return { name, seats: [] };
    throw error;
  }
}
