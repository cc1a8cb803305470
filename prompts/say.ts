import { shortHash } from '../domain/text/hash';
import type { Briefing } from './briefing';
import { conflictsBlock } from './evidence';
import { dossier, EVIDENCE_RULES, passages, rules } from './sources';
import type { TaskSpec } from './task';

export interface Saying {
  /** Instructions that go before everything else, such as who the seat is. */
  system?: string;
  /** False keeps the sources and lookups from this turn. */
  sources?: boolean;
  /** Still asked after a reviewer has concluded the debate for want of budget. */
  closing?: boolean;
  /** The cap on the reply, where the config gives none. */
  maxTokens?: number;
}

/** A protocol's own words, sent as they are, after the sources. `form` tells apart the replies that they may ask for. */
export function saying(
  brief: Briefing,
  prompt: string,
  options: Saying & { cite?: boolean },
  form?: unknown,
): TaskSpec {
  const { system, sources = true, cite, closing, maxTokens } = options;
  const shown = sources && brief.sources.length > 0;
  return {
    about: shortHash([prompt, system, shown, form]).slice(0, 12),
    looksUp: sources,
    closing,
    maxTokens,
    compose: (say) => ({
      system: [shown && (cite ? rules(brief, say) : say(EVIDENCE_RULES)), system].filter(Boolean).join('\n\n'),
      user: [...(shown ? [dossier(brief), conflictsBlock(brief.situation), passages(brief, prompt, 1)] : []), prompt],
    }),
  };
}
