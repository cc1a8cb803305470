import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { pasteProblem } from '../../../domain/text/pasted-token';
import type { Attempt } from '../../schemas';
import { get, post, token } from '../api';
import { useAction, useLoad, useTitle } from '../hooks';
import { Field, Problem } from '../parts/basics';

const ATTEMPT = 'moot.sign-in';

async function leaveForProvider(): Promise<void> {
  const { url, attempt } = await post<{ url: string; attempt: Attempt }>('sign-in/begin', {});
  sessionStorage.setItem(ATTEMPT, JSON.stringify({ attempt, place: location.hash }));
  location.assign(url);
}

/** Takes the provider's answer out of the address, and puts back the place that the person had asked for. */
async function returnFromProvider(): Promise<void> {
  const query = location.search;
  const begun = JSON.parse(sessionStorage.getItem(ATTEMPT) ?? 'null') as { attempt: Attempt; place: string } | null;
  sessionStorage.removeItem(ATTEMPT);
  history.replaceState(null, '', location.pathname + (begun?.place ?? ''));
  dispatchEvent(new HashChangeEvent('hashchange'));
  if (!begun) throw new Error('That sign-in was not begun in this tab. Sign in again.');
  token.set((await post<{ token: string }>('sign-in/finish', { ...begun.attempt, query })).token);
}

async function tryToken(typed: string): Promise<void> {
  // A browser refuses to send such a header, and says only that the request failed.
  if (/[^ -~]/.test(typed)) throw new Error(pasteProblem(typed));
  token.set(typed);
  await get('session').catch((refusal: unknown) => {
    token.forget();
    throw refusal;
  });
}

/** `reason` is why the token that this tab had no longer works. */
export function SignIn({ onSignedIn, reason }: { onSignedIn(): void; reason?: string }): VNode {
  useTitle('Sign in');
  const [typed, setTyped] = useState('');
  const { busy, error, run } = useAction();
  const { value: ways, error: away } = useLoad(() => get<{ oidc: boolean; tokens: boolean }>('sign-in'), []);
  useEffect(() => {
    if (new URLSearchParams(location.search).has('state')) run(() => returnFromProvider().then(onSignedIn));
  }, []);
  const submit = (event: Event): void => {
    event.preventDefault();
    run(() => tryToken(typed.trim()).then(onSignedIn));
  };
  return (
    <form class="card sign-in" onSubmit={submit}>
      <h1>Sign in</h1>
      <Problem error={error ?? away ?? (busy ? undefined : reason)} />
      {ways?.oidc && (
        <p>
          <button type="button" class="primary" disabled={busy} onClick={() => run(leaveForProvider)}>
            Sign in with your organisation
          </button>
        </p>
      )}
      {ways?.tokens && (
        <>
          <p class="muted">
            {ways.oidc
              ? 'Or use a token from whoever runs this server.'
              : 'Whoever runs this server gives you a token.'}{' '}
            It is kept until you close this tab.
          </p>
          <Field name="Token">
            <input
              type="password"
              required
              autocomplete="current-password"
              onInput={(event) => setTyped(event.currentTarget.value)}
            />
          </Field>
          <button class={ways.oidc ? undefined : 'primary'} disabled={busy}>
            {ways.oidc ? 'Use the token' : 'Sign in'}
          </button>
        </>
      )}
    </form>
  );
}
