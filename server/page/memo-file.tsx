import { renderToString } from 'preact-render-to-string';
import { oneLine } from '../../domain/text/printable';
import type { RenderMemoFile } from '../memo-file';
import { Sources } from './memo/evidence';
import { Heading, Memo } from './memo/memo';
import base from './styles/base.css';
import memo from './styles/memo.css';

export const render: RenderMemoFile = (record, excerpts) =>
  `<!doctype html>\n${renderToString(
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{oneLine(record.brief.question, 100)}</title>
        <style dangerouslySetInnerHTML={{ __html: base + memo }} />
      </head>
      <body>
        <main class="sheet">
          <Heading record={record} />
          <Sources.Provider value={{ excerpts }}>
            <Memo record={record} />
          </Sources.Provider>
        </main>
      </body>
    </html>,
  )}\n`;
