import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { dollars } from '../../../domain/render/words';
import { capital } from '../../../domain/render/words';
import { PROTOCOLS } from '../../../workflows/protocols';
import type { EstimateBody, StartedBody } from '../../schemas';
import { debateLink, post } from '../api';
import { useAction, useCaller, useLoad, useTitle } from '../hooks';
import { Field, Problem } from '../parts/basics';
import { FileDrop } from '../parts/file-drop';

const lines = (text: string): string[] => text.split('\n').flatMap((line) => line.trim() || []);

function Estimate({ estimate }: { estimate: EstimateBody }): VNode {
  const { calls, input_tokens, output_tokens, cost_usd, at_caps, by_seat, warnings } = estimate;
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
        <dt>Models</dt>
        <dd>{[...new Set(Object.values(by_seat).map(({ model }) => model))].join('\n')}</dd>
      </dl>
      {warnings.map((warning) => (
        <p class="notice">{warning}</p>
      ))}
    </>
  );
}

export function NewDebate(): VNode {
  useTitle('New debate');
  const { clients, protocol, rights } = useCaller();
  const [form, setForm] = useState({
    question: '',
    options: '',
    constraints: '',
    client: clients?.[0] ?? '',
    protocol,
  });
  const [files, setFiles] = useState<File[]>([]);
  const [started, setStarted] = useState('');
  const bind = (name: keyof typeof form): { value: string; onInput(event: Event): void } => ({
    value: form[name],
    onInput: ({ target }) => setForm((now) => ({ ...now, [name]: (target as HTMLInputElement).value })),
  });
  const [question, client] = [form.question.trim(), form.client.trim() || undefined];
  const brief = { question, options: lines(form.options), constraints: lines(form.constraints), client };
  const body = { brief, protocol: form.protocol };

  // An estimate reads the files again, so it follows the length of the words and not every key.
  const size = Math.ceil((question + form.options + form.constraints).length / 400);
  const estimate = useLoad(
    async () =>
      question ? post<EstimateBody>('estimates', { ...body, brief: { ...brief, options: [] } }, files) : undefined,
    [size, Boolean(question), form.protocol, files],
    { afterMs: 400 },
  );
  // A second click, or another try after a lost reply, finds the same debate and pays for no other.
  const key = useMemo(() => crypto.getRandomValues(new Uint32Array(4)).join('-'), [form, files]);
  const { busy, error, run } = useAction();
  const submit = (event: Event): void => {
    event.preventDefault();
    run(async () => {
      const { id } = await post<StartedBody>('debates', body, files, { 'idempotency-key': key });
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
          <div class="pair">
            <Field name="Protocol">
              <select {...bind('protocol')}>
                {PROTOCOLS.map(({ name, description }) => (
                  <option value={name}>{[capital(name), description].filter(Boolean).join(': ')}</option>
                ))}
              </select>
            </Field>
            <Field name="Client" hint="adds that client's confidential context">
              {clients ? (
                <select {...bind('client')}>
                  {clients.map((name) => (
                    <option>{name}</option>
                  ))}
                </select>
              ) : (
                <input {...bind('client')} />
              )}
            </Field>
          </div>
        </div>
        <div class="card">
          <h2>Estimate</h2>
          <div aria-live="polite">
            {estimate.value && <Estimate estimate={estimate.value} />}
            {!estimate.value && !estimate.error && <p class="muted">Write the question to see what it will take.</p>}
            {started && <p class="notice">The debate {started} has started. This token cannot read it.</p>}
          </div>
          <Problem error={error ?? estimate.error} />
          <button class="primary wide" disabled={busy}>
            {busy ? 'Starting…' : 'Start the debate'}
          </button>
        </div>
      </form>
    </>
  );
}
