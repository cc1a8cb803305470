import type { DebateRecord } from '../../domain/debate/record';
import { heading, type Block } from '../../domain/render/document';
import { oneLine } from '../../domain/text/printable';

export const MAX_TITLE_LENGTH = 300;

export function title({ brief }: DebateRecord): Block {
  return heading(1, oneLine(brief.question, MAX_TITLE_LENGTH));
}
