import type { TemporalTarget } from '../../engine/temporal/target';

/** A workflow's page in Temporal's Web UI, if its address is known. An empty `id` gives what every such link begins with. */
export function workflowUrl({ ui_url, namespace }: TemporalTarget, id: string): string | undefined {
  return ui_url && `${ui_url}/namespaces/${encodeURIComponent(namespace)}/workflows/${encodeURIComponent(id)}`;
}
