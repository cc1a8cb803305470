import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { DebateRecord } from '../../../domain/debate/record';
import { modelMarkdown } from '../../../domain/render/document';
import { winnerSchema, type Decision, type Review, type Winner } from '../../../domain/review/review';
import { DIMENSIONS, type Override } from '../../../domain/review/score';
import { seatName } from '../../../domain/models/seats';
import { SIDES } from '../../../workflows/protocols/adversarial/seats';
import { debateLink, debatePath, post } from '../api';
import { toSend, type Chosen } from '../chosen-files';
import { useAction, useCaller } from '../hooks';
import { Claim } from '../memo/evidence';
import { Field, Problem } from '../parts/basics';
import { Blocks } from '../parts/blocks';
import { Dialog } from '../parts/dialog';
import { FileDrop } from '../parts/file-drop';
import { label } from '../words';
import { Argument, Dispute } from './dispute';

const NO_SCORE = 'To override, first choose a score of your own above.';
const REMEMBERED_NAME = 'moot.reviewer';

const EFFECTS: Record<Decision, string> = {
  approve: 'Carry on as things stand',
  override: 'Use your judgement instead',
  revise: 'Argue one more round',
  conclude: 'Stop, and write it up',
  reject: 'End it as rejected',
};

function Sides({ record }: { record: DebateRecord }): VNode {
  return (
    <>
      <div class="pair">
        {SIDES.map((side) => (
          <section class="card">
            <h2>{seatName(side, record.settings)}</h2>
            <Argument record={record} seat={side} />
          </section>
        ))}
      </div>
      {record.ruling && (
        <section class="card">
          <h2>The judge's reasons</h2>
          <p class="prose">{record.ruling.reasons}</p>
        </section>
      )}
    </>
  );
}

export function ReviewForm({ record, review }: { record: DebateRecord; review: Review }): VNode {
  const { name, rights } = useCaller();
  const [claimed, setClaimed] = useState(localStorage.getItem(REMEMBERED_NAME) ?? '');
  const [comment, setComment] = useState('');
  const [own, setOwn] = useState<Record<string, Override>>({});
  const [files, setFiles] = useState<Chosen[]>([]);
  const [confirming, setConfirming] = useState<Decision>();
  const nameInput = useRef<HTMLInputElement>(null);
  const { busy, error, run } = useAction();

  const starter = record.settings.review.independent ? record.started_by : null;
  const barred = name !== null && starter?.toLowerCase() === name.toLowerCase();
  const mayAnswer = rights.includes('review') && !barred;
  const overridable = review.decisions.includes('override');
  const namesWinner = overridable && review.subjects.length === 0;
  const scores = Object.values(own).filter((score) => DIMENSIONS.some((dimension) => score[dimension]));

  const answer = (decision: Decision, winner?: Winner): void =>
    run(async () => {
      const overrides = decision === 'override' && !winner ? scores : undefined;
      if (overrides?.length === 0) throw new Error(NO_SCORE);
      if (!name) localStorage.setItem(REMEMBERED_NAME, claimed);
      const body = { reviewer: name ?? claimed, decision, comment, review_id: review.id, scores: overrides, winner };
      await post(`${debatePath(record.id)}/reviews`, body, decision === 'revise' ? await toSend(files, setFiles) : []);
      location.hash = debateLink(record.id);
    });
  const choose = (decision: Decision): void => {
    if (nameInput.current?.reportValidity() === false) return;
    if (decision === 'revise' || decision === 'reject' || (decision === 'override' && namesWinner))
      setConfirming(decision);
    else answer(decision);
  };
  const dispute = (subject: string): VNode => {
    const found = review.disputes.find((one) => one.subject === subject);
    const given = own[subject] ?? { subject };
    return (
      <Dispute
        key={subject}
        record={record}
        subject={subject}
        scores={found?.scores ?? record.scores.filter((score) => score.subject === subject)}
        disputed={found?.dimensions ?? []}
        own={mayAnswer && overridable ? given : undefined}
        onScore={(dimension, points) => setOwn({ ...own, [subject]: { ...given, [dimension]: points } })}
      />
    );
  };
  const disputed = review.disputes.map(({ subject }) => subject);
  const others = review.subjects.filter((subject) => !disputed.includes(subject));
  const typed = { value: comment, onInput: ({ target }: Event) => setComment((target as HTMLInputElement).value) };

  return (
    <div class="review">
      <p class="notice">
        <strong>{label(review.reason)}.</strong> {review.question}
      </p>
      {review.reason === 'question' && record.answer && (
        <section class="card memo">
          <h2>The answer so far</h2>
          <Blocks content={modelMarkdown(record.answer)} />
        </section>
      )}
      {disputed.map(dispute)}
      {namesWinner && <Sides record={record} />}
      {review.claims.length > 0 && (
        <section class="card">
          <h2>Unverified claims</h2>
          <ul>
            {review.claims.map((claim) => (
              <Claim citation={claim} />
            ))}
          </ul>
        </section>
      )}
      {others.length > 0 && (
        <details>
          <summary>The arguments that are not in dispute ({others.length})</summary>
          {others.map(dispute)}
        </details>
      )}
      {!mayAnswer && (
        <p class="notice">
          {barred ? 'You started this debate, so someone else must review it.' : 'This token cannot answer reviews.'}
        </p>
      )}
      {mayAnswer && (
        <section class="card decide" aria-label="Your decision">
          <div class="filters">
            <Field name="Comment" hint="goes on the record">
              <input {...typed} />
            </Field>
            <Field name="Reviewer" hint={name ? 'signed in' : 'recorded as given'}>
              <input
                ref={nameInput}
                required
                readOnly={name !== null}
                value={name ?? claimed}
                onInput={({ currentTarget }) => setClaimed(currentTarget.value)}
              />
            </Field>
          </div>
          {!confirming && <Problem error={error === NO_SCORE && scores.length > 0 ? undefined : error} />}
          <div class="decisions">
            {review.decisions.map((decision) => (
              <button
                class={decision === 'override' && scores.length > 0 ? 'primary' : undefined}
                disabled={busy}
                onClick={() => choose(decision)}
              >
                <strong>{label(decision)}</strong> <small>{EFFECTS[decision]}</small>
              </button>
            ))}
          </div>
        </section>
      )}
      {confirming && (
        <Dialog title={EFFECTS[confirming]} onClose={() => setConfirming(undefined)}>
          <Field name={confirming === 'revise' ? 'What should the next round be about?' : 'Your reasons'}>
            <textarea rows={3} autofocus {...typed} />
          </Field>
          {confirming === 'revise' && <FileDrop files={files} onChange={setFiles} />}
          <Problem error={error} />
          <div class="actions">
            {confirming === 'override' ? (
              winnerSchema.options.map((winner) => (
                <button disabled={busy} onClick={() => answer('override', winner)}>
                  {winner === 'tie' ? 'Rule a tie' : `Rule for the ${winner}`}
                </button>
              ))
            ) : (
              <button
                class={confirming === 'reject' ? 'danger' : 'primary'}
                disabled={busy}
                onClick={() => answer(confirming)}
              >
                {confirming === 'reject' ? 'Reject the debate' : 'Ask for another round'}
              </button>
            )}
          </div>
        </Dialog>
      )}
    </div>
  );
}
