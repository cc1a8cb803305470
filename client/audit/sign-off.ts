import type { TrailEvent } from '../../archive/chain';
import type { Settings } from '../../domain/config/settings';
import { nameKey } from '../../domain/text/names';

/** Follows a trail, to see that a completed debate's result is the one that enough different people approved. */
export class SignOffCheck {
  private result = '';
  private readonly signatories = new Set<string>();

  /** The problems, which only a debate's end can show. */
  add(event: TrailEvent, { review: { sign_off: needed = 0 } }: Settings): string[] {
    if (event.type === 'approved') this.signatories.add(nameKey(event.approval.reviewer));
    if (event.type === 'review_opened') this.signatories.clear();
    if (event.type === 'memo') this.see({ ...event.memo, provisional: false });
    if (event.type === 'ruling') this.see({ ...event.ruling, provisional: false });
    if (event.type === 'answer') this.see(event.answer);
    const { size } = this.signatories;
    return event.type === 'finished' && event.status === 'completed' && size < needed
      ? [`its result needed the sign-off of ${needed}, and has that of ${size}`]
      : [];
  }

  private see(result: unknown): void {
    if (JSON.stringify(result) !== this.result) this.signatories.clear();
    this.result = JSON.stringify(result);
  }
}
