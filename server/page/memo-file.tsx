import { renderToString } from 'preact-render-to-string';
import type { RenderHtml } from '../../client/render/html';
import { Sources } from './memo/evidence';
import { Badge } from './parts/basics';
import { Blocks } from './parts/blocks';
import base from './styles/base.css';
import memo from './styles/memo.css';

export const render: RenderHtml = ({ title, content, header, footer, language = 'en' }, excerpts) =>
  `<!doctype html>\n${renderToString(
    <html lang={language}>
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{title}</title>
        <style dangerouslySetInnerHTML={{ __html: base + memo }} />
      </head>
      <body>
        <main class="sheet">
          <header class="heading">
            {header && <Badge tone="bad">{header}</Badge>}
            <Blocks content={content[0]} />
          </header>
          <article class="memo result">
            <Sources.Provider value={{ excerpts }}>
              <Blocks content={content.slice(1)} />
            </Sources.Provider>
            <footer class="muted">{footer.join(' · ')}</footer>
          </article>
        </main>
      </body>
    </html>,
  )}\n`;
