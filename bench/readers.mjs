// node bench/readers.mjs FOLDER
// Holds each reader of documents against an independent one: of the words that the other finds in the folder's files,
// how many do we give? It needs pdftotext, pandoc, w3m, and Python with openpyxl, python-pptx and nbconvert.
// A word counts as often as it occurs, and files in which the other finds nothing are left out. The share says nothing
// of order, or of text that only we find. The published figures are for a sample of the test files of PDF.js, Apache POI,
// mammoth, python-pptx, nbconvert and Readability: the half that the readers were not developed with, and 15 larger PDFs.
import { readdirSync, readFileSync } from 'node:fs';
import { extname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { execa } from 'execa';
import { requireBanner } from '../build/node-bundle.mjs';

/** A file with a lower share is listed, with some of the words that we lack. */
const LISTED_BELOW = 0.98;

const OPENPYXL = `
for sheet in openpyxl.load_workbook(sys.argv[1], data_only=True).worksheets:
    for cell in sheet._cells.values():
        value = cell.value
        if isinstance(value, float): value = '%.15g' % value
        if value is not None: print(str(value).removesuffix(' 00:00:00'))
        if cell.comment: print(cell.comment.text)`;
const PYTHON_PPTX = `
def show(shapes):
    for shape in shapes:
        if hasattr(shape, 'shapes'): show(shape.shapes)
        if shape.has_text_frame: print(shape.text_frame.text)
        if getattr(shape, 'has_table', False): print(*(cell.text for cell in shape.table.iter_cells()))
for slide in pptx.Presentation(sys.argv[1]).slides:
    show(slide.shapes)
    if slide.has_notes_slide and slide.notes_slide.notes_text_frame: print(slide.notes_slide.notes_text_frame.text)`;
const NBCONVERT = `
exporter = nbconvert.HTMLExporter(template_name='basic', exclude_input_prompt=True, exclude_output_prompt=True)
print(exporter.from_filename(sys.argv[1])[0])`;

const python = (module, script, path) => execa('python3', ['-c', `import sys, ${module}${script}`, path]);
const w3m = (input) => execa('w3m', '-dump -T text/html -I UTF-8 -O UTF-8 -cols 9999'.split(' '), { input });
const OTHERS = {
  '.pdf': (path) => execa('pdftotext', [path, '-']),
  '.docx': (path) => execa('pandoc', ['--to=plain', '--wrap=none', path]),
  '.xlsx': (path) => python('openpyxl', OPENPYXL, path),
  '.pptx': (path) => python('pptx', PYTHON_PPTX, path),
  '.ipynb': async (path) => w3m((await python('nbconvert', NBCONVERT, path)).stdout),
  '.html': (path) => w3m(readFileSync(path)),
};

/** Runs of letters or digits, so two that were run together are both missed. Scripts without spaces go by character. */
const wordsOf = (text) =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gu, ' $& ')
    .match(/[\p{L}\p{N}]+/gu) ?? [];

/** A word counts as often as it occurs. */
function missingFrom(ours, theirs) {
  const counts = new Map();
  for (const word of ours) counts.set(word, (counts.get(word) ?? 0) + 1);
  return theirs.filter((word) => counts.set(word, (counts.get(word) ?? 0) - 1).get(word) < 0);
}

async function ourText(reader, path) {
  try {
    const { sections, gaps } = await reader(readFileSync(path));
    return { text: sections.flatMap((each) => each.lines ?? each.rows.flatMap((row) => row.cells)).join('\n'), gaps };
  } catch (error) {
    return { text: '', gaps: [error.message] };
  }
}

const folder = process.argv[2];
if (!folder) throw new Error('Name a folder of documents.');
// The PDF reader finds its CMaps from the package that it is in.
const outfile = resolve('dist/readers-bench.mjs');
await build({
  entryPoints: ['electron/daemon/workspace/reading/documents/readers.ts'],
  outfile,
  bundle: true,
  format: 'esm',
  platform: 'node',
  banner: requireBanner,
  logLevel: 'error',
});
const { READERS } = await import(pathToFileURL(outfile));

const percent = (share) => `${(100 * share).toFixed(1)}%`;
const table = {};
for (const [extension, other] of Object.entries(OTHERS)) {
  const results = [];
  for (const name of readdirSync(folder).filter((each) => extname(each) === extension)) {
    const path = resolve(join(folder, name));
    const { stdout } = await other(path).catch((error) => {
      if (error.code === 'ENOENT' || error.stderr.includes('ModuleNotFoundError')) throw error;
      return { stdout: '' };
    });
    const theirs = wordsOf(stdout);
    if (theirs.length === 0) continue;
    const { text, gaps } = await ourText(await READERS[extension](), path);
    const missing = missingFrom(wordsOf(text), theirs);
    const share = 1 - missing.length / theirs.length;
    results.push({ words: theirs.length, missing: missing.length, share });
    if (share < LISTED_BELOW) {
      console.log(
        `${name}: ${percent(share)} of ${theirs.length}; lacks ${missing.slice(0, 12).join(' ')}; gaps: ${gaps}`,
      );
    }
  }
  if (results.length === 0) continue;
  const sum = (key) => results.reduce((total, result) => total + result[key], 0);
  table[extension] = {
    files: results.length,
    words: sum('words'),
    given: percent(1 - sum('missing') / sum('words')),
    [`files at ${percent(LISTED_BELOW)}`]: results.filter(({ share }) => share >= LISTED_BELOW).length,
  };
}
console.table(table);
