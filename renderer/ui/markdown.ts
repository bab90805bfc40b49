import markdownIt, { type Token } from 'markdown-it';
import { h, type VNode } from 'vue';
import CodeBlock from './CodeBlock.vue';

// Only its tokens are used, never its HTML. With `html` off, a tag in the text is a token of text.
const parser = markdownIt({ html: false, breaks: true });

/** Every element that a text can bring about, besides links and code. Headings stand below the page's own. */
const ELEMENTS = new Map<string, string>([
  ...'p ul ol li blockquote strong em s hr table thead tbody tr th td'
    .split(' ')
    .map((tag): [string, string] => [tag, tag]),
  ...[1, 2, 3, 4, 5, 6].map((level): [string, string] => [`h${level}`, `h${Math.min(level + 2, 6)}`]),
]);
const ALIGNMENTS = new Map([
  ['text-align:right', 'text-right'],
  ['text-align:center', 'text-center'],
]);

type Child = VNode | string;

/** Markdown as elements that load nothing and run nothing. */
export const renderMarkdown = (text: string): Child[] => childrenOf(parser.parse(text, {}));

function childrenOf(tokens: Token[]): Child[] {
  const open: { token?: Token; children: Child[] }[] = [{ children: [] }];
  for (const token of tokens) {
    if (token.nesting === 1) {
      open.push({ token, children: [] });
      continue;
    }
    const closed = token.nesting === -1 ? open.pop()! : undefined;
    const { children } = open.at(-1)!;
    for (const child of closed ? around(closed.token!, closed.children) : leafOf(token)) children.push(child);
  }
  return open[0]!.children;
}

function around(token: Token, children: Child[]): Child[] {
  if (token.type === 'link_open') return linkTo(String(token.attrGet('href')), children);
  const tag = ELEMENTS.get(token.tag);
  if (!tag || token.hidden) return children;
  const start = Number(token.attrGet('start')) || undefined;
  return [h(tag, { start, class: ALIGNMENTS.get(String(token.attrGet('style'))) }, children)];
}

function leafOf(token: Token): Child[] {
  switch (token.type) {
    case 'inline':
      return childrenOf(token.children ?? []);
    case 'softbreak':
    case 'hardbreak':
      return [h('br')];
    case 'hr':
      return [h('hr')];
    case 'code_inline':
      return [h('code', token.content)];
    case 'fence':
    case 'code_block': {
      const [language] = token.info.trim().split(/\s/);
      return [h(CodeBlock, { text: token.content.replace(/\n$/, ''), language, label: 'Copy the code' })];
    }
    // Fetching a picture would tell its server whatever a model had put into the address.
    case 'image':
      return [`[Picture${token.content && `: ${token.content}`}]`];
    default:
      return [token.content];
  }
}

/** Only a web address is a link, and since a model chose its words, it shows where it leads. */
function linkTo(address: string, children: Child[]): Child[] {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !['http:', 'https:'].includes(url.protocol)) return children;
  const link = { href: url.href, title: url.href, target: '_blank', rel: 'noopener noreferrer' };
  return [h('a', { ...link, class: 'link underline' }, children), h('span', { class: 'text-soft' }, ` (${url.host})`)];
}
