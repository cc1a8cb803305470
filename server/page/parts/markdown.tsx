import { Lexer, type MarkedToken, type Token } from 'marked';
import { h, type ComponentChild, type ComponentChildren, type VNode } from 'preact';
import { printable } from '../../../domain/text/printable';
import { Table } from './basics';

function nodes(tokens: Token[] = []): ComponentChildren {
  return tokens.map((token) => node(token as MarkedToken));
}

/** Builds elements, never HTML. Markup, links and images are shown as they were typed. */
function node(token: MarkedToken): ComponentChild {
  switch (token.type) {
    case 'space':
      return null;
    case 'heading':
      return h(token.depth <= 2 ? 'h2' : 'h3', null, nodes(token.tokens));
    case 'paragraph':
      return <p>{nodes(token.tokens)}</p>;
    case 'blockquote':
    case 'strong':
    case 'em':
    case 'del':
      return h(token.type, null, nodes(token.tokens));
    case 'list': {
      const items = token.items.map((item) => <li>{nodes(item.tokens)}</li>);
      return token.ordered ? <ol start={Number(token.start)}>{items}</ol> : <ul>{items}</ul>;
    }
    case 'table':
      return (
        <Table
          head={token.header.map((cell) => cell.text)}
          rows={token.rows.map((row) => row.map((cell) => nodes(cell.tokens)))}
        />
      );
    case 'code':
      return <pre>{token.text}</pre>;
    case 'codespan':
      return <code>{token.text}</code>;
    case 'hr':
    case 'br':
      return h(token.type, null);
    case 'text':
      return token.tokens ? nodes(token.tokens) : token.text;
    case 'escape':
      return token.text;
    default:
      return token.raw;
  }
}

export function Markdown({ text }: { text: string | undefined }): VNode {
  try {
    return <>{nodes(Lexer.lex(printable(text ?? '')))}</>;
  } catch {
    // Quotes within quotes, thousands deep, overflow the stack.
    return <pre>{text}</pre>;
  }
}
