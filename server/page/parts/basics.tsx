import type { ComponentChildren, VNode } from 'preact';
import type { Status } from '../../../domain/debate/record';
import { label } from '../words';

type Tone = 'good' | 'warn' | 'bad' | 'busy' | 'plain';

export function Badge({ tone = 'plain', children }: { tone?: Tone; children: ComponentChildren }): VNode {
  return <span class={`badge ${tone}`}>{children}</span>;
}

const TONES: Record<Status, Tone> = {
  running: 'busy',
  waiting_for_review: 'warn',
  completed: 'good',
  rejected: 'bad',
  cancelled: 'plain',
  failed: 'bad',
};

export function StatusBadge({ status }: { status: Status }): VNode {
  return <Badge tone={TONES[status]}>{label(status)}</Badge>;
}

export function Problem({ error }: { error: string | undefined }): VNode | null {
  return error ? (
    <p class="notice bad prose" role="alert">
      {error}
    </p>
  ) : null;
}

export function Section({ title, children }: { title: string; children: ComponentChildren }): VNode {
  return (
    <section>
      <h2>{title}</h2>
      {children}
    </section>
  );
}

/** On a phone each row becomes a block, with its column's name before each cell. */
export function Table({ head, rows }: { head: string[]; rows: ComponentChildren[][] }): VNode | null {
  if (rows.length === 0) return null;
  return (
    <table class="rows">
      <thead>
        <tr>
          {head.map((name) => (
            <th scope="col">{name}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((cells) => (
          <tr>
            {cells.map((cell, index) => (
              <td data-label={head[index]}>
                <div>{cell}</div>
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function Field(props: { name: string; hint?: string; children: ComponentChildren }): VNode {
  return (
    <label class="field">
      <span>
        {props.name} {props.hint && <small>{props.hint}</small>}
      </span>
      {props.children}
    </label>
  );
}

/** For a table with more columns than a narrow window holds. It takes the focus, so that keys can scroll it. */
export function Scrolling({ name, children }: { name: string; children: ComponentChildren }): VNode {
  return (
    <div class="scrolling" role="group" aria-label={name} tabIndex={0}>
      {children}
    </div>
  );
}
