import type { ComponentChildren, VNode } from 'preact';
import type { Part, Row } from '../../../client/debates/excerpt-parts';

type Stretch = { start: number; end: number };

const FIGURE = /^[^\p{L}]*\d[^\p{L}]*[kmb]?$/iu;

function withMarks(text: string, offset: number, marked: Stretch[]): ComponentChildren {
  const pieces: ComponentChildren[] = [];
  let done = 0;
  for (const stretch of marked.toSorted((a, b) => a.start - b.start)) {
    const [start, end] = [Math.max(done, stretch.start - offset), Math.min(text.length, stretch.end - offset)];
    if (start >= end) continue;
    pieces.push(text.slice(done, start), <mark data-start={stretch.start}>{text.slice(start, end)}</mark>);
    done = end;
  }
  return [...pieces, text.slice(done)];
}

function SourceTable({ head, rows, marked }: { head: Row | null; rows: Row[]; marked: Stretch[] }): VNode {
  const isFigures = (column: number): boolean =>
    column > 0 && rows.every(({ cells }) => !cells[column] || FIGURE.test(cells[column]));
  const aligned = (head ?? rows[0])?.cells.map((_, column) => (isFigures(column) ? 'number' : undefined)) ?? [];
  const draw = (row: Row): VNode => {
    const isMarked = marked.some(({ start, end }) => start < row.end && end > row.start);
    return (
      <tr data-start={isMarked ? row.start : undefined}>
        {row.cells.map((text, column) => {
          const Cell = row === head && text ? 'th' : 'td';
          return <Cell class={aligned[column]}>{isMarked && text ? <mark>{text}</mark> : text}</Cell>;
        })}
      </tr>
    );
  };
  return (
    <table>
      {head && <thead>{draw(head)}</thead>}
      <tbody>{rows.map(draw)}</tbody>
    </table>
  );
}

/** A stretch of a source as a person would see it, with the cited sentences and rows marked. */
export function SourceText({ parts, marked }: { parts: Part[]; marked: Stretch[] }): VNode {
  return (
    <>
      {parts.map((part) => {
        if (part.kind === 'table')
          return <SourceTable key={`table ${part.rows.at(-1)?.start}`} {...part} marked={marked} />;
        const { kind, start, text } = part;
        return (
          <p key={`${kind} ${start}`} class={`source-${kind}`}>
            {kind === 'place' ? text.replace(/^p\. /, 'Page ') : withMarks(text, start, marked)}
          </p>
        );
      })}
    </>
  );
}
