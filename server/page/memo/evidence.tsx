import { createContext, type ComponentChildren, type VNode } from 'preact';
import { useContext } from 'preact/hooks';
import type { Excerpt } from '../../../client/debates/excerpt';
import { sourceLink } from '../../../domain/render/document';
import { WHY_UNVERIFIED } from '../../../domain/render/receipts';
import { capital } from '../../../domain/render/words';
import { awaitsGrounder, wordsCited, type Citation } from '../../../domain/evidence/citation';
import { withoutIds } from '../../../domain/evidence/inline-ids';
import type { Span } from '../../../domain/evidence/source';
import { Badge } from '../parts/basics';

/** The page opens a source when asked. A file has no script, so it carries its excerpts. */
export const Sources = createContext<{ open?(span: Span): void; excerpts?: Map<Span, Excerpt> }>({});

function Verdict({ citation }: { citation: Citation }): VNode {
  const { verdict, withdrawn, corrected } = citation;
  if (withdrawn) return <Badge>Withdrawn</Badge>;
  if (corrected)
    return (
      <Badge tone={verdict === 'verified' ? 'good' : 'warn'}>
        {capital(verdict)}, says {corrected.reviewer}
      </Badge>
    );
  if (verdict === 'verified') return <Badge tone="good">Verified</Badge>;
  if (awaitsGrounder(citation)) return <Badge>Quote found, claim not checked</Badge>;
  return <Badge tone="warn">Unverified: {WHY_UNVERIFIED[verdict]}</Badge>;
}

/** The source's own words, each with the way to its place. */
export function Quotes({ citation }: { citation: Citation }): VNode {
  const { open } = useContext(Sources);
  const { check, quotes, source } = citation;
  const spans = check?.places?.map(({ span }) => span) ?? [check?.span];
  return (
    <>
      {wordsCited(citation).map((quote, index) => {
        const span = spans[index];
        return (
          <div class="quote">
            <q>{quote}</q>{' '}
            {span ? (
              <button type="button" class="link" onClick={() => open?.(span)}>
                {sourceLink(span).value}
              </button>
            ) : (
              (quotes?.[index]?.source ?? source)
            )}
          </div>
        );
      })}
    </>
  );
}

/** A claim with its quotes and verdict, as a reviewer needs it. */
export function Claim({ citation, children }: { citation: Citation; children?: ComponentChildren }): VNode {
  const { claim, verdict, reason, check, conflict, corrected } = citation;
  const why = corrected?.reason ?? (verdict === 'unsupported' && reason);
  return (
    <li>
      {withoutIds(claim)} <Verdict citation={citation} /> {conflict && <Badge tone="warn">Disputed</Badge>}
      <Quotes citation={citation} />
      {check?.working && <div class="muted">Working: {check.working}</div>}
      {why && <div class="muted">Why: {why}</div>}
      {children}
    </li>
  );
}
