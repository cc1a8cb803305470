import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { asksSection } from '../../../client/render/ask';
import type { Ask } from '../../../domain/debate/ask';
import { isOpen, type DebateRecord } from '../../../domain/debate/record';
import { debatePath, get, send } from '../api';
import { useDraft } from '../drafts';
import { useAction, useCaller, useLoad } from '../hooks';
import { Field, Problem } from '../parts/basics';
import { Blocks } from '../parts/blocks';
import { useTrail } from '../parts/trail';

/** The questions that a debate has had, and a box for the next. */
export function Asks({ record }: { record: DebateRecord }): VNode {
  const { rights } = useCaller();
  const draft = useDraft(`ask/${record.id}`, { question: '' });
  const { question } = draft.value;
  const [own, setOwn] = useState<Ask[]>([]);
  const { busy, error, run } = useAction();
  // A debate's events end with it, so its asks are fetched.
  const { value: latest = record } = useLoad(() => get<DebateRecord>(debatePath(record.id)), [own]);
  const asks = [...latest.asks, ...own.filter(({ id }) => !latest.asks.some((ask) => ask.id === id))];

  function submit(event: Event): void {
    event.preventDefault();
    if (!question.trim()) return;
    run(async () => {
      const request = {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify({ question }),
      };
      setOwn([...own, (await (await send(`${debatePath(record.id)}/asks`, request)).json()) as Ask]);
      draft.change({ question: '' });
    });
  }

  const isFile = useTrail()?.id === record.id;
  const mayAsk = rights.includes('start') && !isFile && !isOpen(record.status);
  return (
    <article class="memo asks">
      <div aria-live="polite">
        <Blocks content={asksSection({ ...record, asks })} />
      </div>
      {!mayAsk && asks.length === 0 && <p class="empty">Nobody has asked anything.</p>}
      {mayAsk && (
        <form onSubmit={submit}>
          <Field
            name="Ask about this debate"
            hint="it is answered from the debate and its documents, and goes on record"
          >
            <textarea
              rows={2}
              required
              maxLength={10_000}
              readOnly={busy}
              placeholder="Why not the other option? What does clause 9 say?"
              {...draft.bind('question')}
              onKeyDown={(event) => event.key === 'Enter' && !event.shiftKey && !event.isComposing && submit(event)}
            />
          </Field>
          <Problem error={error} />
          <div class="actions">
            <button class="primary" disabled={busy}>
              Ask
            </button>
            <span class="muted" role="status">
              {busy && 'Looking it up…'}
            </span>
          </div>
        </form>
      )}
    </article>
  );
}
