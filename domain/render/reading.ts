import type { DebateRecord } from '../debate/record';
import { oneLine } from '../text/printable';
import { bullets, inline, listItem, paragraph, section, strong, type Block, type Inline } from './document';
import { headingsOf } from './headings';
import { count } from './words';
import type { Receipts } from './receipts';

const MAX_NAMED_AT_THE_TOP = 5;

/** Rounded down, so that only everything is 100%. */
export const percentRead = (share: number): string => `${Math.floor(share * 100)}%`;

/** For the top of a result, when not everything was read. */
export function coverageNotice({ coverage, status, reading, brief }: DebateRecord): Inline {
  if (
    !coverage ||
    (coverage.share === 1 && coverage.unread.length === 0) ||
    (status === 'running' && coverage.share === 0)
  )
    return undefined;
  const names = [...new Set(coverage.unread.map(({ name }) => name))];
  const more = names.length > MAX_NAMED_AT_THE_TOP && ` and ${names.length - MAX_NAMED_AT_THE_TOP} more`;
  const how = reading?.mode === 'search' ? ', in the passages that a search found' : '';
  return [
    strong('Not everything was read.'),
    coverage.share < 1 && ` The panel saw ${percentRead(coverage.share)} of the sources' text${how}.`,
    names.length > 0 && [
      ' Unread, in whole or in part: ',
      names
        .slice(0, MAX_NAMED_AT_THE_TOP)
        .map((name) => oneLine(name, 80))
        .join(', '),
      more,
      `. See “${headingsOf(brief).read}”.`,
    ],
  ];
}

/** Empty until the sources have been put before the panel. */
export function howItWasRead({ coverage, reading, lookups }: DebateRecord): string {
  if (!coverage || !reading) return '';
  const { found, failed, merged, left_out } = reading.findings;
  const documents = count(coverage.sources.length, 'document');
  const how = {
    whole:
      coverage.share === 1
        ? `The panel was shown the text of ${documents} whole${coverage.unread.length > 0 ? ', but for what is listed here' : ''}.`
        : `Of ${documents}, ${percentRead(coverage.share)} was put before a model.`,
    search: `The panel was shown the best passages of ${documents}: ${percentRead(coverage.share)} of the text.`,
    reader:
      `${percentRead(coverage.share)} of the text of ${documents} was put before a model. A reader picked out ${count(found, 'finding')} for the panel: ` +
      `${merged} repeated another, and ${left_out} had no room in the case file. Of all ${found}, ${failed} failed the check.`,
  }[reading.mode];
  return `${how}${lookups.length > 0 ? ` Seats made ${count(lookups.length, 'lookup')}.` : ''}`;
}

export function readingSection(record: DebateRecord): Block[] {
  const { coverage, reading, brief } = record;
  if (!coverage || !reading) return [];
  return section(
    headingsOf(brief).read,
    howItWasRead(record),
    bullets(coverage.unread.map(({ name, reason }) => inline`${strong(name)}: ${reason}`)),
  );
}

/** Each side in its document's own words. Whether they truly conflict is a model's judgement. */
export function conflictsSection({ conflicts, brief }: DebateRecord, receipts: Receipts): Block[] {
  return section(
    headingsOf(brief).conflicts,
    bullets(
      conflicts.map(({ about, sides }) =>
        listItem(paragraph(strong(about)), bullets(sides.map((side) => receipts.quotes(side)))),
      ),
    ),
  );
}
