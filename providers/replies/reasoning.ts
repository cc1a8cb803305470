interface SplitReply {
  text: string;
  reasoning: string;
  /** The reply stopped inside its reasoning, so it holds no answer. */
  unclosed: boolean;
}

const OPENING = /<(?:think|thinking|thought)>|\[THINK\]|<\|channel\|>analysis<\|message\|>/;
const CLOSING =
  /<\/(?:think|thinking|thought)>|\[\/THINK\]|(?:<\|end\|>)?(?:<\|start\|>assistant)?<\|channel\|>final ?(?:<\|constrain\|>\w+)?<\|message\|>/;
const TAG = new RegExp(`(${OPENING.source})|${CLOSING.source}`, 'g');
const QUOTES = ['`', '"', "'"];

/** The value of a text that is JSON from end to end, with or without a code fence around it. */
export function wholeJson(text: string): { value: unknown } | undefined {
  let json = text.trim();
  if (json.startsWith('```') && json.endsWith('```')) json = json.slice(3, -3).replace(/^json/i, '').trim();
  if (!/^[{[]/.test(json)) return undefined;
  try {
    return { value: JSON.parse(json) };
  } catch {
    return undefined;
  }
}

/**
 * Parts a model's inline reasoning from its answer. A closing tag needs no opening one, which the chat template may
 * have supplied. A tag in quotes, or inside an answer that is all JSON, is part of the answer.
 */
export function splitReasoning(text: string): SplitReply {
  const reply = text.trim();
  const said: string[] = [];
  const thought: string[] = [];
  let unclosed = false;
  let from = 0;

  for (const { 0: tag, 1: opening, index } of reply.matchAll(TAG)) {
    const [before = '', after] = [reply[index - 1], reply[index + tag.length]];
    if ((before === after && QUOTES.includes(before)) || (unclosed && opening)) continue;
    if (!unclosed && wholeJson(reply.slice(from))) break;
    if (!unclosed && !opening) thought.push(said.splice(0).join(''));
    (opening ? said : thought).push(reply.slice(from, index));
    unclosed = opening !== undefined;
    from = index + tag.length;
  }

  // What led up to a block that never ends is only a preamble.
  if (unclosed) thought.push(said.splice(0).join(''));
  (unclosed ? thought : said).push(reply.slice(from));
  const parts = thought.map((part) => part.trim()).filter(Boolean);
  return { text: said.join('').trim(), reasoning: parts.join('\n\n'), unclosed };
}
