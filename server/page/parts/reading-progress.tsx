import type { VNode } from 'preact';
import { count } from '../../../domain/render/words';
import type { Live } from '../live';

export function ReadingProgress({ reading }: Pick<Live, 'reading'>): VNode | null {
  return reading ? (
    <label class="card progress">
      <span>
        <strong>Reading the documents:</strong> {reading.read} of {count(reading.parts, 'part')}
      </span>
      <progress value={reading.read} max={reading.parts} />
    </label>
  ) : null;
}
