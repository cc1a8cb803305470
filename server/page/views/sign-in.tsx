import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { ApiError, get, token } from '../api';
import { useAction, useTitle } from '../hooks';
import { Field, Problem } from '../parts/basics';

export function SignIn({ onSignedIn }: { onSignedIn(): void }): VNode {
  useTitle('Sign in');
  const [typed, setTyped] = useState('');
  const { busy, error, run } = useAction();
  const submit = (event: Event): void => {
    event.preventDefault();
    token.set(typed.trim());
    run(() =>
      get('session').then(onSignedIn, (refusal: unknown) => {
        token.forget();
        throw refusal instanceof ApiError && refusal.status === 401 ? new Error('That token is not known.') : refusal;
      }),
    );
  };
  return (
    <form class="card sign-in" onSubmit={submit}>
      <h1>Sign in</h1>
      <p class="muted">Whoever runs this server gives you a token. It is kept until you close this tab.</p>
      <Field name="Token">
        <input
          type="password"
          required
          autocomplete="current-password"
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
      </Field>
      <Problem error={error} />
      <button class="primary" disabled={busy}>
        Sign in
      </button>
    </form>
  );
}
