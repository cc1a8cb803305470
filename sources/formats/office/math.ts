import { child, textOf, valueAt, type XmlNode } from '../markup';

/** An Office Math or MathML equation on one line, such as `(a+b)/2`. */
export function mathText(node: XmlNode | undefined): string {
  if (!node) return '';
  const elements = node.children.filter(({ tag }) => tag);
  const part = (which: string | number): string => {
    const text = mathText(typeof which === 'number' ? elements[which] : child(node, which));
    return /^(?:[\d.,]*|\p{L}*|\([^()]*\))$/u.test(text) ? text : `(${text})`;
  };
  const script = (sign: string, which: string | number): string => part(which) && sign + part(which);
  const setting = (tag: string, usual: string): string => valueAt(child(node, `${node.tag}Pr`), tag) ?? usual;
  const each = (tag: string): string[] => elements.filter((one) => one.tag === tag).map(mathText);

  switch (node.tag) {
    case 't':
    case 'mi':
    case 'mn':
    case 'mo':
    case 'mtext':
      return textOf(node);
    case 'del':
    case 'annotation':
      return '';
    case 'f':
      return `${part('num')}/${part('den')}`;
    case 'mfrac':
      return `${part(0)}/${part(1)}`;
    case 'sSup':
    case 'sSub':
    case 'sSubSup':
    case 'sPre':
      return part('e') + script('_', 'sub') + script('^', 'sup');
    case 'msup':
    case 'msub':
    case 'msubsup':
      return part(0) + script(node.tag === 'msup' ? '^' : '_', 1) + script('^', 2);
    case 'limLow':
    case 'limUpp':
      return part('e') + script(node.tag === 'limLow' ? '_' : '^', 'lim');
    case 'rad':
    case 'mroot': {
      const [base, degree] = node.tag === 'rad' ? [part('e'), part('deg')] : [part(0), part(1)];
      return degree ? `${base}^(1/${degree})` : `√${base}`;
    }
    case 'msqrt':
      return `√(${elements.map(mathText).join('')})`;
    case 'nary':
      return `${setting('chr', '∫')}${script('_', 'sub')}${script('^', 'sup')} ${part('e')}`;
    case 'd':
      return setting('begChr', '(') + each('e').join(setting('sepChr', '|')) + setting('endChr', ')');
    case 'func':
      return `${mathText(child(node, 'fName'))} ${part('e')}`;
    case 'm':
      return `[${each('mr').join('; ')}]`;
    case 'mr':
    case 'eqArr':
      return each('e').join(', ');
    default:
      // 2 and a half must not read as 21/2.
      return elements
        .map(mathText)
        .reduce((sum, text) => sum + (/^\d[^/]*\//.test(text) && /\d$/.test(sum) ? ' ' : '') + text, '');
  }
}
