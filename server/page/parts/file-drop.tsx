import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { FORM_LIMITS } from '../../form-limits';
import { checked, discard, overLimit, PROBLEMS, withAdded, withEarlierCopy, type Chosen } from '../chosen-files';
import { Problem } from './basics';

interface Props {
  files: Chosen[];
  most?: number;
  onChange(files: Chosen[]): void;
}

const sizeOf = (bytes: number): string =>
  bytes < 1e6 ? `${Math.ceil(bytes / 1000)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;

export function FileDrop({ files, most, onChange }: Props): VNode {
  const [over, setOver] = useState(false);
  // Copying takes a moment, so each change waits for the one before and starts from its result.
  const queue = useRef({ files, last: Promise.resolve() }).current;
  queue.files = files;
  const update = (change: (now: Chosen[]) => Chosen[] | Promise<Chosen[]>): void => {
    queue.last = queue.last.then(async () => {
      const next = await change(queue.files);
      if (JSON.stringify(next) !== JSON.stringify(queue.files)) onChange((queue.files = next));
    });
  };
  useEffect(() => {
    const check = (): void => update(checked);
    check();
    addEventListener('focus', check);
    return () => removeEventListener('focus', check);
  }, []);

  const add = (added: FileList | null | undefined): void => {
    const fresh = [...(added ?? [])];
    update((now) => withAdded(now, fresh));
  };
  const hover = (isOver: boolean) => (event: DragEvent) => {
    event.preventDefault();
    setOver(isOver);
    if (event.type === 'drop') add(event.dataTransfer?.files);
  };
  const remove = (file: Chosen): void => {
    discard([file]);
    update((now) => now.filter(({ name }) => name !== file.name));
  };
  const keep = ({ name }: Chosen): void =>
    update((now) => now.map((file) => (file.name === name ? withEarlierCopy(file) : file)));

  return (
    <div class="field">
      <label
        class={over ? 'drop over' : 'drop'}
        onDragOver={hover(true)}
        onDragLeave={hover(false)}
        onDrop={hover(false)}
      >
        <input
          class="unseen"
          type="file"
          multiple
          onChange={({ currentTarget }) => {
            add(currentTarget.files);
            currentTarget.value = '';
          }}
        />
        <strong>Drop documents here, or choose them</strong>
        <small>PDF, Office, email, ZIP, CSV, HTML or text, up to {FORM_LIMITS.fileSize / 1e6} MB each</small>
      </label>
      <ul class="files">
        {files.map((file) => (
          <li key={file.name}>
            <span>{file.name}</span>
            <small>{sizeOf(file.size)}</small>
            <button type="button" aria-label={`Remove ${file.name}`} onClick={() => remove(file)}>
              Remove
            </button>
            {file.renamedFrom && <small class="remark">Renamed: another file is called {file.renamedFrom}.</small>}
            {file.problem && (
              <p class="remark notice bad" role="alert">
                {file.name} {PROBLEMS[file.problem]}{' '}
                {file.problem === 'changed' && (
                  <button type="button" class="link" onClick={() => keep(file)}>
                    Keep the earlier copy
                  </button>
                )}
              </p>
            )}
          </li>
        ))}
      </ul>
      <Problem error={overLimit(files, most)} />
    </div>
  );
}
