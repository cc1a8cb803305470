import type { DebateRecord } from '../../domain/debate/record';
import { heading, type Block } from '../../domain/render/document';
import { oneLine } from '../../domain/text/printable';

export function title({ brief }: DebateRecord): Block {
  return heading(1, oneLine(brief.question, 300));
}
