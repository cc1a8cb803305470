import type { VNode } from 'preact';
import type { TrailBody } from '../../schemas';
import { debateLink, get } from '../api';
import { useLoad } from '../hooks';

/** The debate that the server reads from a file, if there is one. */
export function useTrail(): TrailBody | undefined {
  return useLoad(() => get<{ trail: TrailBody | null }>('trail'), []).value?.trail ?? undefined;
}

export function TrailOffer(): VNode | null {
  const trail = useTrail();
  if (!trail) return null;
  return (
    <p>
      <a href={debateLink(trail.id)}>{trail.example ? 'Open the example debate' : 'Open the exported debate'}</a>{' '}
      <span class="muted">and click a receipt to see its source. No model is needed.</span>
    </p>
  );
}
