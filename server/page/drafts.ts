// What is typed and not yet sent. Words stay in this tab's sessionStorage, and copies of chosen files in IndexedDB.
import { useRef, useState } from 'preact/hooks';
import { useCaller } from './hooks';

const PREFIX = 'moot.draft.';
const FILES = 'files';
/** A closed tab leaves its files behind. The next visit after this long deletes them. */
const KEEP_FILES_MS = 3 * 86_400_000;

export const randomId = (): string => crypto.getRandomValues(new Uint32Array(4)).join('-');

export interface Draft<Value> {
  value: Value;
  change(changes: Partial<Value> | ((now: Value) => Partial<Value>)): void;
  /** For an input. */
  bind(name: keyof Value): { value: string; onInput(event: Event): void };
}

/** State that outlives a reload and a change of view. Each signed-in person has their own. */
export function useDraft<Value extends object>(name: string, blank: Value): Draft<Value> {
  const key = PREFIX + JSON.stringify([useCaller().name, name]);
  const [value, show] = useState<Value>(() => ({ ...blank, ...JSON.parse(sessionStorage.getItem(key) ?? '{}') }));
  // Not state alone: a request can end after its view has gone, and must still clear the draft.
  const latest = useRef(value);
  const change: Draft<Value>['change'] = (changes) => {
    latest.current = { ...latest.current, ...(typeof changes === 'function' ? changes(latest.current) : changes) };
    show(latest.current);
    const text = JSON.stringify(latest.current);
    if (text === JSON.stringify(blank)) sessionStorage.removeItem(key);
    else sessionStorage.setItem(key, text);
  };
  return {
    value,
    change,
    bind: (field) => ({
      value: String(value[field]),
      onInput: ({ target }) => change({ [field]: (target as HTMLInputElement).value } as Partial<Value>),
    }),
  };
}

let database: Promise<IDBDatabase> | undefined;

function settled<Result>(request: IDBRequest<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function inStore<Result>(work: (store: IDBObjectStore) => IDBRequest<Result>): Promise<Result> {
  database ??= settled(
    Object.assign(indexedDB.open('moot'), {
      onupgradeneeded(this: IDBOpenDBRequest): void {
        this.result.createObjectStore(FILES);
      },
    }),
  );
  return settled(work((await database).transaction(FILES, 'readwrite').objectStore(FILES)));
}

const copies = new Map<string, Blob>();
/** A browser may refuse to store. A copy then lasts until a reload, after which its file is shown as lost. */
const ignore = (): undefined => undefined;

export const keptFiles = {
  /** IDs begin with the time, so that old ones are a range. */
  async add(copy: Blob): Promise<string> {
    const id = `${Date.now()}-${randomId()}`;
    copies.set(id, copy);
    await inStore((store) => store.put(copy, id)).catch(ignore);
    return id;
  },
  async get(id: string): Promise<Blob | undefined> {
    return copies.get(id) ?? inStore<Blob | undefined>((store) => store.get(id)).catch(ignore);
  },
  async remove(id: string): Promise<void> {
    copies.delete(id);
    await inStore((store) => store.delete(id)).catch(ignore);
  },
  async sweep(olderThanMs = KEEP_FILES_MS): Promise<void> {
    await inStore((store) => store.delete(IDBKeyRange.upperBound(`${Date.now() - olderThanMs}~`))).catch(ignore);
  },
};

/** For signing out. */
export async function forgetDrafts(): Promise<void> {
  for (const key of Object.keys(sessionStorage)) if (key.startsWith(PREFIX)) sessionStorage.removeItem(key);
  await keptFiles.sweep(0);
}
