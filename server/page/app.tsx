import { render, type VNode } from 'preact';
import { useEffect, useErrorBoundary, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../domain/errors';
import type { ReviewPage, SessionBody } from '../schemas';
import { keepScroll, useRoute } from './address';
import { ApiError, get, SIGNED_OUT, token } from './api';
import { forgetDrafts, keptFiles } from './drafts';
import { CallerContext, useCaller, useLoad } from './hooks';
import { Problem } from './parts/basics';
import './styles/base.css';
import './styles/memo.css';
import './styles/controls.css';
import './styles/views.css';
import './styles/debate.css';
import './styles/review.css';
import { Debate } from './views/debate';
import { Debates } from './views/debates';
import { Metrics } from './views/metrics';
import { NewDebate } from './views/new-debate';
import { Queue } from './views/queue';
import { SignIn } from './views/sign-in';

function View({ route: [place, id, tab] }: { route: string[] }): VNode {
  const [error] = useErrorBoundary();
  const { rights } = useCaller();
  if (error) return <Problem error={`This view could not be shown: ${messageOf(error)}`} />;
  if (place === 'new' || (!place && rights.includes('start') && !rights.includes('read'))) return <NewDebate />;
  if (place === 'reviews') return <Queue />;
  if (place === 'metrics') return <Metrics />;
  return place === 'debates' && id ? <Debate id={decodeURIComponent(id)} tab={tab} /> : <Debates />;
}

function Navigation({ route, signOut }: { route: string[]; signOut(): void }): VNode {
  const { name, rights } = useCaller();
  const reads = rights.includes('read');
  const queue = useLoad(async () => (reads ? get<ReviewPage>('reviews', { limit: 1 }) : undefined), [route.join()], {
    everyMs: 5000,
  });
  const link = (place: string, text: string, waiting = 0): VNode => (
    <a href={`#/${place}`} aria-current={(route[0] || 'debates') === place ? 'page' : undefined}>
      {text} {waiting > 0 && <span class="badge warn">{waiting}</span>}
    </a>
  );
  return (
    <>
      <nav aria-label="Main">
        {reads && [
          link('debates', 'Debates'),
          link('reviews', 'Reviews', queue.value?.total),
          link('metrics', 'Metrics'),
        ]}
        {rights.includes('start') && link('new', 'New debate')}
      </nav>
      {token.get() && (
        <span class="who">
          {name}{' '}
          <button class="link" onClick={signOut}>
            Sign out
          </button>
        </span>
      )}
    </>
  );
}

/** The caller, or else why this tab's token does not work, if it has one. */
async function loadSession(): Promise<{ caller?: SessionBody; reason?: string }> {
  try {
    return { caller: await get<SessionBody>('session') };
  } catch (error) {
    if (!(error instanceof ApiError && error.status === 401)) throw error;
    return { reason: token.get() ? error.message : undefined };
  }
}

function App(): VNode {
  const route = useRoute();
  const [tries, setTries] = useState(0);
  const again = (): void => setTries((count) => count + 1);
  useEffect(() => addEventListener(SIGNED_OUT, again), []);
  const { value: session, error } = useLoad(loadSession, [tries]);
  const caller = session?.caller;
  const main = useRef<HTMLElement>(null);
  const view = `${route[0]}/${route[1]}`;
  // As a page load would, so that a keyboard or a screen reader starts at the new view.
  useEffect(() => {
    if (caller) main.current?.focus({ preventScroll: true });
  }, [view]);
  const signOut = (): void => {
    token.forget();
    void forgetDrafts().then(() => location.reload());
  };

  return (
    <CallerContext.Provider value={caller}>
      <header class="bar">
        <a class="brand" href="#/">
          <img src="icon.svg" alt="" width="24" height="24" /> moot
        </a>
        {caller && <Navigation route={route} signOut={signOut} />}
      </header>
      <main ref={main} tabIndex={-1}>
        <Problem error={error} />
        {error && <button onClick={again}>Try again</button>}
        {session && !caller && <SignIn onSignedIn={again} reason={session.reason} />}
        {caller && <View key={view} route={route} />}
      </main>
    </CallerContext.Provider>
  );
}

keepScroll();
void keptFiles.sweep();
render(<App />, document.getElementById('app') as HTMLElement);
