import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Depth } from '../../../domain/config/settings';
import { capital, dollars } from '../../../domain/render/words';
import { sameName } from '../../../domain/text/names';
import type { EstimateBody, StartedBody } from '../../schemas';
import { debateLink, post } from '../api';
import { copiesOf, discard, overLimit, toSend, type Chosen } from '../chosen-files';
import { randomId, useDraft } from '../drafts';
import { useAction, useCaller, useLoad, useTitle } from '../hooks';
import { Field, Problem } from '../parts/basics';
import { FileDrop } from '../parts/file-drop';
import { ClientField, useClients } from '../parts/filters';

const DEPTHS: Record<Depth, string> = {
  quick: 'Quick: three roles speak once',
  standard: 'Standard: five roles, two rounds',
  thorough: 'Thorough: five roles, three rounds',
};
const READINGS = {
  whole: 'Shown whole to the panel',
  reader: 'Read part by part',
  search: 'Searched for the best passages',
};
/** Those that the memo's headings come in. Any other may be typed. */
const LANGUAGES = ['English', 'German', 'French', 'Spanish'];

const lines = (text: string): string[] => text.split('\n').flatMap((line) => line.trim() || []);

/** A misspelt name would start a debate without the client's context, and file it apart. */
function clientHint(typed: string, known: string[] | undefined): string {
  const isNew = typed.trim() && known && !known.some((name) => sameName(name, typed));
  return isNew ? 'a new one, with no context on file' : "adds that client's confidential context";
}

function Estimate({ estimate }: { estimate: EstimateBody }): VNode {
  const { calls, input_tokens, output_tokens, cost_usd, at_caps, by_seat, reading, warnings } = estimate;
  return (
    <>
      <p class="figure">{cost_usd === null ? 'Cost unknown' : `About ${dollars(cost_usd)}`}</p>
      <p class="muted">
        {at_caps.cost_usd === null
          ? 'A seated model has no price in the config.'
          : `${dollars(at_caps.cost_usd)} if every reply fills its cap.`}{' '}
        Retries and revisions add to it.
      </p>
      <dl class="facts">
        <dt>Calls</dt>
        <dd>{calls}</dd>
        <dt>Tokens</dt>
        <dd>{Math.round(input_tokens + output_tokens).toLocaleString('en-US')}</dd>
        {reading && [<dt>Documents</dt>, <dd>{READINGS[reading]}</dd>]}
        <dt>Models</dt>
        <dd>{[...new Set(Object.values(by_seat).map(({ model }) => model))].join(', ')}</dd>
      </dl>
      {warnings.map((warning) => (
        <p class="notice">{warning}</p>
      ))}
    </>
  );
}

export function NewDebate(): VNode {
  useTitle('New debate');
  const { clients, protocol, protocols, depth, rights } = useCaller();
  const texts = { question: '', options: '', constraints: '', language: '', as_of: '' };
  const blank = { ...texts, client: clients?.[0] ?? '', protocol, depth, files: [] as Chosen[] };
  const { value: form, change, bind } = useDraft('new', blank);
  // A second click, or another try after a lost reply or a reload, finds the same debate and pays for no other.
  const attempt = useDraft('new/attempt', { of: '', key: '' });
  const [started, setStarted] = useState('');
  const known = useClients();

  const { files } = form;
  const setFiles = (now: Chosen[]): void => change({ files: now });
  const hasDepths = protocols.find(({ name }) => name === form.protocol)?.depths;
  const [question, options] = [form.question.trim(), lines(form.options)];
  const given = (text: string): string | undefined => text.trim() || undefined;
  const brief = {
    question,
    options,
    constraints: lines(form.constraints),
    client: given(form.client),
    language: given(form.language),
    as_of: given(form.as_of),
  };
  const body = { brief, protocol: form.protocol, depth: hasDepths ? form.depth : undefined };

  // An estimate reads the files again, so it follows the length of the words and not every key.
  const size = Math.ceil((question + form.options + form.constraints).length / 400);
  const estimate = useLoad(
    async () => {
      if (overLimit(files) || (!question && files.length === 0)) return undefined;
      // A field that is half typed is no error yet, so only its length goes in.
      const sized = {
        question: [question || '?', form.options, form.constraints].join('\n').slice(0, 50_000),
        options: options.length > 1 ? options.slice(0, 20).map((_, at) => `option ${at}`) : [],
        client: clients?.[0],
      };
      return post<EstimateBody>('estimates', { ...body, brief: sized }, await copiesOf(files));
    },
    [size, Boolean(question), options.length > 1, form.protocol, form.depth, files],
    { afterMs: 400 },
  );

  const clear = (): void => {
    discard(files);
    change(blank);
    attempt.change({ of: '', key: '' });
  };
  const content = JSON.stringify([body, files.map(({ id, name }) => [id, name])]);
  const { busy, error, run } = useAction(content);
  const submit = (event: Event): void => {
    event.preventDefault();
    run(async () => {
      const uploads = await toSend(files, setFiles);
      const key = attempt.value.of === content ? attempt.value.key : randomId();
      attempt.change({ of: content, key });
      const { id } = await post<StartedBody>('debates', body, uploads, { 'idempotency-key': key });
      clear();
      if (rights.includes('read')) location.hash = debateLink(id);
      else setStarted(id);
    });
  };

  return (
    <>
      <h1>New debate</h1>
      <form class="split" onSubmit={submit}>
        <div class="card">
          <Field name="Question" hint="what is to be decided">
            <textarea rows={3} required {...bind('question')} />
          </Field>
          <div class="pair">
            <Field name="Options" hint="one a line; two or more, or none">
              <textarea rows={4} {...bind('options')} />
            </Field>
            <Field name="Constraints" hint="one a line, such as budget: $10M">
              <textarea rows={4} {...bind('constraints')} />
            </Field>
          </div>
          <FileDrop files={files} onChange={setFiles} />
          <Field name="Protocol">
            <select {...bind('protocol')}>
              {protocols.map(({ name, description }) => (
                <option value={name}>{[capital(name), description].filter(Boolean).join(': ')}</option>
              ))}
            </select>
          </Field>
          <div class="pair">
            {hasDepths && (
              <Field name="Depth">
                <select {...bind('depth')}>
                  {Object.entries(DEPTHS).map(([name, text]) => (
                    <option value={name}>{text}</option>
                  ))}
                </select>
              </Field>
            )}
            <ClientField bound={bind('client')} known={known} hint={clientHint(form.client, known)} />
            <Field name="Language" hint="of the memo">
              <input list="languages" placeholder="That of the question" {...bind('language')} />
              <datalist id="languages">
                {LANGUAGES.map((name) => (
                  <option value={name} />
                ))}
              </datalist>
            </Field>
            <Field name="As of" hint="the panel's date, if not today">
              <input type="date" max="9999-12-31" {...bind('as_of')} />
            </Field>
          </div>
        </div>
        <div class="card">
          <h2>Estimate</h2>
          <div aria-live="polite">
            {question && estimate.value && <Estimate estimate={estimate.value} />}
            {!question && <p class="muted">Write the question to see what it will take.</p>}
            {!estimate.fresh && files.length > 0 && <p class="muted">Reading the documents…</p>}
            {started && <p class="notice">The debate {started} has started. This token cannot read it.</p>}
          </div>
          <Problem error={error ?? estimate.error} />
          <button class="primary wide" disabled={busy}>
            {busy ? 'Starting…' : 'Start the debate'}
          </button>
          {JSON.stringify(form) !== JSON.stringify(blank) && (
            <p class="muted kept">
              This draft is kept until you close the tab.{' '}
              <button type="button" class="link" onClick={() => confirm('Discard this draft?') && clear()}>
                Discard it
              </button>
            </p>
          )}
        </div>
      </form>
    </>
  );
}
