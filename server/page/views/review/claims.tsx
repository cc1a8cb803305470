import { createContext, type VNode } from 'preact';
import { useContext, useRef } from 'preact/hooks';
import { citationId, type Citation } from '../../../../domain/evidence/citation';
import type { Correction } from '../../../../domain/review/correction';
import { Claim } from '../../memo/evidence';
import { Field } from '../../parts/basics';
import type { ReviewDraft } from './draft';

/** Absent when the reader may not correct a verdict. */
export const Correcting = createContext<ReviewDraft | undefined>(undefined);

const RULINGS: Record<Correction['verdict'], { button: string; field: string }> = {
  verified: { button: 'Mark as verified', field: 'Why the source does bear it out' },
  unsupported: { button: 'Mark as unsupported', field: 'Why the source does not bear it out' },
};

function Correct({ citation, draft }: { citation: Citation; draft: ReviewDraft }): VNode | null {
  const id = citationId(citation);
  const { [id]: own, ...others } = draft.value.corrections;
  const set = (verdict: Correction['verdict'], reason: string): void =>
    draft.change({ corrections: { ...others, [id]: { citation: id, claim: citation.claim, verdict, reason } } });
  const box = useRef<HTMLDivElement>(null);
  const refocus = (): void =>
    void setTimeout(() => box.current?.querySelector<HTMLElement>('textarea, button')?.focus());
  // A claim that cites no real sentence has nothing to judge.
  if (citation.check?.result !== 'found' || citation.withdrawn) return null;
  const verdicts = (['verified', 'unsupported'] as const).filter((verdict) => verdict !== citation.verdict);
  return (
    <div class={own ? 'correction' : 'actions'} ref={box}>
      {own ? (
        <>
          <Field name={RULINGS[own.verdict].field} hint="sent with Override or Revise">
            <textarea
              rows={2}
              maxLength={2000}
              value={own.reason}
              onInput={({ currentTarget }) => set(own.verdict, currentTarget.value)}
            />
          </Field>
          <button class="link" onClick={() => (draft.change({ corrections: others }), refocus())}>
            Leave the verdict as it is
          </button>
        </>
      ) : (
        verdicts.map((verdict) => (
          <button class="slight" onClick={() => (set(verdict, ''), refocus())}>
            {RULINGS[verdict].button}
          </button>
        ))
      )}
    </div>
  );
}

/** Each claim once, with the means to correct its verdict. */
export function Claims({ citations }: { citations: Citation[] }): VNode {
  const draft = useContext(Correcting);
  const once = new Map(citations.map((citation) => [citationId(citation), citation]));
  return (
    <ul>
      {[...once].map(([id, citation]) => (
        <Claim key={id} citation={citation}>
          {draft && <Correct citation={citation} draft={draft} />}
        </Claim>
      ))}
    </ul>
  );
}
