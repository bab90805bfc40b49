import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';

const PAGES = ['.', 'docs', join('resources', 'skill')].flatMap((folder) =>
  readdirSync(folder).flatMap((name) => (name.endsWith('.md') ? join(folder, name) : [])),
);

/** A page's link targets, and the anchors that GitHub gives its headings. */
function read(page: string) {
  const tokens = new MarkdownIt().parse(readFileSync(page, 'utf8'), {});
  const inline = tokens.flatMap(({ children }) => children ?? []);
  const headings = tokens.filter((_, index) => tokens[index - 1]?.type === 'heading_open');
  return {
    targets: inline.flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? []).map(String),
    anchors: headings.map(({ content }) =>
      content
        .toLowerCase()
        .replace(/[^\p{L}\d _-]/gu, '')
        .replaceAll(' ', '-'),
    ),
  };
}

test('every relative link in the manual leads to a file, and to a heading if it names one', () => {
  const pages = new Map(PAGES.map((page) => [page, read(page)]));
  const links = [...pages].flatMap(([page, { targets }]) =>
    targets.filter((target) => !URL.canParse(target)).map((target) => ({ page, target })),
  );
  const broken = links.filter(({ page, target }) => {
    const [path, anchor] = target.split('#');
    const file = path ? join(dirname(page), path) : page;
    return anchor ? !pages.get(file)?.anchors.includes(anchor) : !existsSync(file);
  });
  expect(links.length).toBeGreaterThan(PAGES.length);
  expect(broken).toEqual([]);
});
