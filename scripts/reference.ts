// Writes the reference pages from the code. With --check it writes nothing, and fails if one is stale.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { format, resolveConfig } from 'prettier';
import { createProgram } from '../cli/program';
import { commandsPage } from './reference-commands';
import { configPage } from './reference-config';

const NOTICE = '<!-- Generated from the code by `npm run docs`. Change the code, not this page. -->';

async function main(check: boolean): Promise<void> {
  const pages = { 'docs/cli.md': commandsPage(createProgram()), 'docs/config-reference.md': configPage() };
  for (const [name, body] of Object.entries(pages)) {
    const path = join(__dirname, '..', name);
    const page = await format(`${NOTICE}\n\n${body}`, { ...(await resolveConfig(path)), parser: 'markdown' });
    if (existsSync(path) && readFileSync(path, 'utf8') === page) continue;
    if (check) {
      console.error(`${name} is stale: run npm run docs`);
      process.exitCode = 1;
    } else {
      writeFileSync(path, page);
      console.error(`Wrote ${name}`);
    }
  }
}

void main(process.argv.includes('--check'));
