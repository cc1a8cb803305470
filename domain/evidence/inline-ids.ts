/** Only at the start of a word: "USD3.5 million" is money. */
const ID = /\b[DT]\d{1,9}\.\d{1,9}/g;
const IDS = String.raw`(?:${ID.source}(?:[,;\s–-]|and){0,5}){0,19}${ID.source}`;
/** IDs in square or round brackets, as in "[D3.41, T2.1]" or "(see D3.41)", or in an aside: ", as cited in D3.41,". */
const REFERENCE = new RegExp(
  String.raw`\s?[[(](?:see |cites?:? )?${IDS}[,;\s]{0,5}[\])]|,? as (?:cited|stated|shown|seen|noted|per) (?:in )?${IDS},?`,
  'g',
);

/** Prose without the sentence IDs that a model wrote into it, and where in that text each stood. */
export function inlineIds(written: string): { text: string; ids: { id: string; at: number }[] } {
  const ids: { id: string; at: number }[] = [];
  let removed = 0;
  const text = written.replace(REFERENCE, (group: string, offset: number) => {
    for (const [id] of group.matchAll(ID)) ids.push({ id, at: offset - removed });
    removed += group.length;
    return '';
  });
  for (const { 0: id, index } of text.matchAll(ID)) ids.push({ id, at: index + 1 });
  return { text, ids };
}

/** The same value, with no IDs in any of its prose. A reader gets receipts in their place. */
export function withoutIds<Value>(value: Value): Value {
  return JSON.parse(JSON.stringify(value), (_key, part: unknown) =>
    typeof part === 'string' ? inlineIds(part).text : part,
  ) as Value;
}
