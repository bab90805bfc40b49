import * as z from 'zod';
import { filledText } from '../../../contract/parameters.ts';
import { formatCount } from '../../../contract/text.ts';
import { planOutput, saveOutput, type Output } from '../../tasks/output.ts';
import { estimateTokens } from '../../workspace/reading/tokens.ts';
import { Refusal } from '../../workspace/writing/replacements.ts';
import { shownSpec } from './code-gen.ts';
import { writeDocument, type DocumentType } from './document.ts';
import { languageNamed, languageOf } from './languages.ts';
import type { Written } from './parts.ts';
import { writeProgram } from './program.ts';
import { clamp, recipe, runParameters, several, type Preparation, type RecipeContext } from './recipe.ts';
import type { SwarmReport } from './report.ts';
import type { Swarm } from './swarm.ts';

interface Input {
  output_path: string;
  spec: string;
  count: number;
  output: Output;
}

function prepare<More>(given: Omit<Input, 'output'> & More, { workspace }: RecipeContext): Preparation<Input & More> {
  const input = { ...given, output: planOutput(workspace, given.output_path) };
  const staffing = { roles: ['learner' as const, ...several(given.count, 'worker')] };
  return { title: given.output_path, staffing, needs: 'learner', input };
}

/** Writes the file if every part is there. Otherwise the file is left alone, and what was written is kept as a draft. */
async function deliver(swarm: Swarm, { output, spec }: Input, written: Written, figures: object): Promise<SwarmReport> {
  const { deps, task } = swarm;
  const { titles, texts, problems } = written;
  const fields = { output_path: output.path, spec: shownSpec(spec), ...figures };
  let error = `${formatCount(titles.length - generated(written))} of ${titles.length} parts failed. ${problems.slice(0, 3).join(' ')}`;
  try {
    if (problems.length === 0) {
      const content = await written.join();
      await saveOutput(deps, task, output, content);
      task.aloneTokens = estimateTokens(content);
      const write_result = { path: output.path, bytes_written: Buffer.byteLength(content), status: 'success' };
      const total_lines = content.split('\n').length - 1;
      return { status: 'completed', ...fields, total_chars: content.length, total_lines, write_result };
    }
  } catch (failure) {
    task.signal.throwIfAborted();
    error =
      failure instanceof Refusal ? `The joined file was refused because ${failure.message}.` : swarm.explain(failure);
  }
  const draft = titles.flatMap((title, index) => (texts[index] ? `${title}\n\n${texts[index]}\n` : [])).join('\n');
  let draft_path: string | undefined;
  if (draft) swarm.tryToStore(() => (draft_path = deps.savedResults.save(draft, task.id).path));
  error = `Nothing was written. ${error}`;
  return { status: 'failed', error, ...fields, total_chars: 0, total_lines: 0, write_result: { error }, draft_path };
}

const generated = ({ texts }: Written): number => texts.filter((text) => text !== undefined).length;

export const chunkedWrite = recipe<Input & { type: DocumentType }>()({
  description:
    'Plan a long document, write its 2-10 sections in parallel and save it. doc_type: markdown, text or code.',
  input: {
    output_path: filledText,
    spec: filledText,
    num_sections: z.int().default(5),
    doc_type: z.string().default('markdown'),
    ...runParameters,
  },
  prepare({ output_path, spec, num_sections, doc_type }, place) {
    const type = (['markdown', 'code'] as const).find((known) => known === doc_type.trim().toLowerCase()) ?? 'text';
    return prepare<{ type: DocumentType }>({ output_path, spec, count: clamp(num_sections, 2, 10), type }, place);
  },
  async run(input, swarm) {
    const { path } = input.output;
    const language = input.type === 'code' ? languageOf(path) : undefined;
    const written = await (language
      ? writeProgram({ ...input, path, language }, swarm)
      : writeDocument({ ...input, path }, swarm));
    return deliver(swarm, input, written, {
      sections_planned: input.count,
      sections_generated: generated(written),
      section_titles: written.titles,
    });
  },
});

export const chunkedCodeGen = recipe<Input & { language: string }>()({
  description: 'Plan a source file, write its 2-8 functions in parallel, parse it and save it.',
  input: {
    output_path: filledText,
    spec: filledText,
    language: z.string().default('python'),
    num_functions: z.int().default(4),
    ...runParameters,
  },
  prepare: ({ output_path, spec, language, num_functions }, place) =>
    prepare({ output_path, spec, language, count: clamp(num_functions, 2, 8) }, place),
  async run(input, swarm) {
    const language = languageNamed(input.language);
    const written = await writeProgram({ ...input, path: input.output.path, language }, swarm);
    return deliver(swarm, input, written, {
      language: input.language,
      syntax: language.check,
      functions_planned: input.count,
      functions_generated: generated(written),
      function_names: written.titles,
    });
  },
});
