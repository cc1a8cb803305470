import fc from 'fast-check';
import { classify } from '../../providers/errors/classify';
import { type PartialReply, emptyReply } from '../../providers/replies/partial-reply';
import { Failure } from '../../providers/errors/failure';
import { absorb } from '../../providers/openai/chunk';
import { readReply } from '../../providers/replies/read-reply';
import { splitReasoning } from '../../providers/replies/reasoning';
import { format, RULING } from './harness';

const GOOD = JSON.stringify(RULING);
const DRAFT = JSON.stringify({ ...RULING, winner: 'A' });
const QUOTING = { ...RULING, reason: 'It wrote </think> and <think> and ```.' };
const fence = (json: string) => `\`\`\`json\n${json}\n\`\`\``;

function read(content: string, more: Partial<PartialReply> = {}) {
  const { outcome } = readReply({ ...emptyReply(), content, finish: 'stop', ...more }, format);
  return outcome instanceof Failure ? outcome.kind : outcome.value;
}

test.each([
  ['<think>a</think> b', 'b', 'a'],
  ['a</think>b', 'b', 'a'],
  ['<think>a</think>b <think>c</think>d', 'b d', 'a\n\nc'],
  ['<think>a</think>b</think>c', 'c', 'a\n\nb'],
  ['<thought>a</thought>b', 'b', 'a'],
  ['[THINK]a[/THINK]b', 'b', 'a'],
  ['<|channel|>analysis<|message|>a<|end|><|start|>assistant<|channel|>final<|message|>b', 'b', 'a'],
  ['<think>a', '', 'a'],
  ['Round 2: <think>a', '', 'Round 2:\n\na'],
  ['Strip the `<think>` tag.', 'Strip the `<think>` tag.', ''],
])('%j says %j and thinks %j', (reply, text, reasoning) => {
  expect(splitReasoning(reply)).toMatchObject({ text, reasoning });
});

test.each([
  ['a draft in the reasoning', `<think>maybe ${DRAFT}</think>${GOOD}`, RULING],
  ['only a closing tag', `${DRAFT}</think>${fence(GOOD)}`, RULING],
  ['an answer that quotes the tags', JSON.stringify(QUOTING), QUOTING],
  ['the same after reasoning', `<think>a</think>${fence(JSON.stringify(QUOTING))}`, QUOTING],
  ['a lead-in', `Here it is: ${GOOD}`, RULING],
  ['one fenced block in prose', `Here:\n${fence(GOOD)}\nThanks.`, RULING],
  ['a closing remark', `${GOOD}\n\nI hope this helps!`, RULING],
  ['remarks at both ends', `<think>${DRAFT}</think>Sure: ${GOOD} Let me know.`, RULING],
  ['a remark and another object', `${DRAFT}\nOn reflection: ${GOOD}\nDone.`, 'unreadable'],
  ['two objects', `${DRAFT} or rather ${GOOD}`, 'unreadable'],
  ['two fenced blocks', `${fence(DRAFT)}\n${fence(GOOD)}`, 'unreadable'],
  ['an object that is then taken back', `Maybe ${DRAFT}, but no.`, 'unreadable'],
  ['an answer only inside reasoning', `<think>${GOOD}</think>`, 'empty'],
  ['unclosed reasoning', `<think>${GOOD}`, 'thought_too_long'],
])('%s', (_, content, expected) => {
  expect(read(content)).toEqual(expected);
});

test('the reasoning field is the answer only when it is whole, valid and all there is', () => {
  expect(read('', { reasoning: GOOD })).toEqual(RULING);
  expect(read('', { reasoning: `I lean to ${GOOD}` })).toBe('empty');
  expect(read('', { reasoning: GOOD, finish: 'length' })).toBe('thought_too_long');
  expect(read(GOOD, { reasoning: DRAFT })).toEqual(RULING);
});

describe('for any reply', () => {
  const runs = { seed: 20_260_101, numRuns: 1000 };
  const token = fc.constantFrom(
    '<think>',
    '</think>',
    '```',
    '```json\n',
    '{',
    '}',
    '"',
    '\\',
    '\n',
    ' ',
    'é😀',
    'SECRET',
  );
  const noise = fc.array(fc.oneof(token, fc.string({ maxLength: 4 }))).map((parts) => parts.join(''));
  const ruling = noise.map((reason) => ({ ...RULING, reason }));

  test('a valid answer survives whatever it says, whatever was thought before it', () => {
    const thought = noise.map((text) => `<think> ${text.replaceAll('</think>', '')} ${DRAFT} </think>`);
    fc.assert(
      fc.property(ruling, fc.oneof(fc.constant(''), thought), fc.boolean(), (value, before, fenced) => {
        const json = JSON.stringify(value);
        expect(read(before + (fenced ? fence(json) : json))).toEqual(value);
      }),
      runs,
    );
  });

  test('no part of one is an answer, even when it is said to be finished', () => {
    fc.assert(
      fc.property(ruling, fc.nat(), (value, cut) => {
        const whole = `<think>${DRAFT}</think>${JSON.stringify(value)}`;
        expect(typeof read(whole.slice(0, cut % whole.length))).toBe('string');
      }),
      runs,
    );
  });

  test('nothing is an answer without a good finish, and a fault never quotes it', () => {
    const finish = fc.constantFrom('stop', 'length', 'content_filter', 'error', 'tool_calls', undefined);
    fc.assert(
      fc.property(
        fc.oneof(noise, fc.constant(GOOD)),
        finish,
        fc.constantFrom(format, undefined),
        (content, finish, format) => {
          const { outcome, text } = readReply({ ...emptyReply(), content, finish }, format);
          if (outcome instanceof Failure) expect(outcome.message).not.toContain('SECRET');
          else expect([finish, text === '']).toEqual(['stop', false]);
        },
      ),
      runs,
    );
  });

  test('a chunk or an error of any shape is read or named, never a crash', () => {
    const key = fc.constantFrom(
      ...'error choices delta message content thinking usage prompt_tokens finish_reason code loc details raw toString'.split(
        ' ',
      ),
    );
    fc.assert(
      fc.property(fc.anything({ key, maxDepth: 4 }), (anything) => {
        const json = JSON.parse(JSON.stringify(anything) ?? 'null');
        expect(classify(json, 400).message).not.toBe('');
        try {
          absorb(emptyReply(), json);
        } catch (error) {
          expect(error).toBeInstanceOf(Failure);
        }
      }),
      runs,
    );
  });
});
