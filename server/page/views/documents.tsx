import type { ComponentChildren, VNode } from 'preact';
import { useContext, useState } from 'preact/hooks';
import type { DebateRecord } from '../../../domain/debate/record';
import type { Citation } from '../../../domain/evidence/citation';
import { inForce } from '../../../domain/evidence/source';
import { coverageNotice, howItWasRead, percentRead } from '../../../domain/render/reading';
import { callout, paragraph } from '../../../domain/render/document';
import { capital, count } from '../../../domain/render/words';
import type { Live } from '../live';
import { Claim, Quotes, Sources } from '../memo/evidence';
import { Badge, Table } from '../parts/basics';
import { Blocks } from '../parts/blocks';
import { Contents } from '../parts/contents';
import { ReadingProgress } from '../parts/reading-progress';
import { day } from '../words';
import { Lookups } from './lookups';

const FIRST_FINDINGS = 20;
const ORIGINS = { context: "The client's context.", memory: 'An earlier decision.', review: 'Added by a reviewer.' };

function Coverage({ record }: { record: DebateRecord }): VNode {
  const { open } = useContext(Sources);
  const { brief, coverage, skipped, status } = record;
  const unread = coverage?.unread ?? skipped;
  const reasons = (name: string): string[] =>
    unread.filter((entry) => entry.name === name).map(({ reason }) => `Not read: ${reason}`);
  const standing = (name: string): ComponentChildren => {
    const share = coverage?.sources.find((source) => source.name === name)?.share;
    if (status === 'running' && !share) return <Badge>Not yet</Badge>;
    if (share === undefined) return <Badge>Not recorded</Badge>;
    if (share === 0) return <Badge tone="bad">Not read</Badge>;
    if (share < 1) return <Badge tone="warn">{percentRead(share)}</Badge>;
    return reasons(name).length > 0 ? <Badge tone="warn">With gaps</Badge> : <Badge tone="good">All</Badge>;
  };
  const notes = (lines: (string | undefined)[]): ComponentChildren =>
    lines.map((line) => line && <div class="muted">{line}</div>);
  const replaced = brief.sources.filter((source) => !inForce(brief.sources).includes(source)).map(({ hash }) => hash);
  const absent = unread.filter(({ name }) => !brief.sources.some((source) => source.name === name));
  return (
    <>
      <p>{howItWasRead(record)}</p>
      <Table
        head={['Document', 'Read']}
        rows={[
          ...absent.map(({ name, reason }) => [[name, notes([reason])], <Badge tone="bad">Not read</Badge>]),
          ...brief.sources.map(({ name, hash, pages, date, notice, origin }) => [
            <>
              <button class="link" onClick={() => open?.({ source: name, hash, location: '', start: 0, end: 0 })}>
                {name}
              </button>{' '}
              <small>{[count(pages, 'page'), date && `dated ${day(date)}`].filter(Boolean).join(', ')}</small>
              {notes([origin && ORIGINS[origin], ...reasons(name), notice && capital(notice)])}
            </>,
            replaced.includes(hash) ? <Badge>Replaced</Badge> : standing(name),
          ]),
        ]}
      />
    </>
  );
}

function Conflicts({ record }: { record: DebateRecord }): VNode {
  return (
    <>
      <p class="muted">Each side is in its document's own words. That they conflict is a model's judgement.</p>
      {record.conflicts.map(({ about, sides }) => (
        <>
          <h3>{about}</h3>
          <div class="sides">
            {sides.map((side) => (
              <div>
                <Quotes citation={side} />
              </div>
            ))}
          </div>
        </>
      ))}
    </>
  );
}

function Findings({ findings }: { findings: Citation[] }): VNode {
  const [all, setAll] = useState(false);
  return (
    <>
      <p class="muted">What the reader picked out for the panel, weightiest first.</p>
      <ol class="claims">
        {(all ? findings : findings.slice(0, FIRST_FINDINGS)).map((finding) => (
          <Claim citation={finding} />
        ))}
      </ol>
      {!all && findings.length > FIRST_FINDINGS && (
        <button onClick={() => setAll(true)}>Show all {findings.length}</button>
      )}
    </>
  );
}

export function Documents({ record, reading }: { record: DebateRecord } & Pick<Live, 'reading'>): VNode {
  const { conflicts, gaps, findings, lookups } = record;
  const missing = gaps.map(({ question, why }) => (
    <li>
      <strong>{question}</strong> <div>{why}</div>
    </li>
  ));
  const lists: [title: string, length: number, content: VNode][] = [
    ['Where the documents disagree', conflicts.length, <Conflicts record={record} />],
    ['What is missing', gaps.length, <ul>{missing}</ul>],
    ['Findings', findings.length, <Findings findings={findings} />],
    ['Lookups', lookups.length, <Lookups record={record} />],
  ];
  const sections = [
    { title: 'What was read', content: <Coverage record={record} /> },
    ...lists.flatMap(([title, length, content]) => (length > 0 ? { title: `${title} (${length})`, content } : [])),
  ];
  return (
    <div class="documents">
      <ReadingProgress reading={reading} />
      <Blocks content={callout(paragraph(coverageNotice(record)))} />
      <Contents titles={sections.map(({ title }) => title)} />
      {sections.map(({ title, content }) => (
        <section class="card">
          <h2>{title}</h2>
          {content}
        </section>
      ))}
    </div>
  );
}
