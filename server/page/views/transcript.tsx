import type { VNode } from 'preact';
import { transcriptBody } from '../../../client/render/transcript';
import type { DebateRecord } from '../../../domain/debate/record';
import type { Block } from '../../../domain/render/document';
import { plainText } from '../../../domain/render/tree';
import { Blocks } from '../parts/blocks';
import { Contents } from '../parts/contents';

/** Cuts before each heading of that depth. */
function cut(content: Block[], depth: number): Block[][] {
  const pieces: Block[][] = [[]];
  for (const block of content) {
    if (block.type === 'heading' && block.depth === depth) pieces.push([]);
    pieces.at(-1)?.push(block);
  }
  return pieces;
}

/** The transcript of every other format, with each speaker's name beside its words. */
export function Transcript({ record }: { record: DebateRecord }): VNode {
  // Asks have a tab of their own, where their receipts stay with them.
  const [notices, ...sections] = cut(transcriptBody({ ...record, asks: [] }, { commands: false }), 2);
  return (
    <article class="memo transcript">
      <Blocks content={notices} />
      <Contents titles={sections.map(([title]) => plainText(title as Block))} />
      {sections.map((section) => {
        const [opening, ...turns] = cut(section, 3);
        return (
          <section>
            <Blocks content={opening} />
            {turns.map(([speaker, byline, ...said]) => (
              <div class="turn">
                <header>
                  <Blocks content={[speaker, byline]} />
                </header>
                <div>
                  <Blocks content={said} under={3} />
                </div>
              </div>
            ))}
          </section>
        );
      })}
    </article>
  );
}
