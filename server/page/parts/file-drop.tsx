import type { VNode } from 'preact';
import { useState } from 'preact/hooks';

export function FileDrop({ files, onChange }: { files: File[]; onChange(files: File[]): void }): VNode {
  const [over, setOver] = useState(false);
  const add = (added: FileList | null | undefined): void => {
    const fresh = [...(added ?? [])];
    onChange([...files.filter(({ name }) => !fresh.some((file) => file.name === name)), ...fresh]);
  };
  const hover = (isOver: boolean) => (event: DragEvent) => {
    event.preventDefault();
    setOver(isOver);
    if (event.type === 'drop') add(event.dataTransfer?.files);
  };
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
        <small>PDF, Word, Excel, CSV, HTML, Markdown or text, up to 50 MB each</small>
      </label>
      <ul class="files">
        {files.map((file) => (
          <li key={file.name}>
            <span>{file.name}</span>
            <small>{Math.ceil(file.size / 1000).toLocaleString('en-US')} kB</small>
            <button
              type="button"
              aria-label={`Remove ${file.name}`}
              onClick={() => onChange(files.filter((other) => other !== file))}
            >
              Remove
            </button>
          </li>
        ))}
      </ul>
    </div>
  );
}
