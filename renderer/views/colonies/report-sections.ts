import { parseJson } from '../../../electron/contract/json.ts';

export interface ReportSection {
  title: string;
  text: string;
  /** A model's own prose. The rest quotes files, which Markdown would change. */
  isProse?: boolean;
}

interface Item {
  task?: string;
  perspective?: string;
  analysis?: unknown;
  answer?: unknown;
  response?: unknown;
  error?: unknown;
}

/** The fields that people read, of all the reports that swarms give. */
interface Report {
  synthesis?: unknown;
  review?: Record<string, unknown>;
  analyses?: Item[];
  findings?: Item[];
  results?: Item[];
  write_result?: { path?: string };
  coverage?: unknown;
}

/** Empty for a report that holds only data, such as the output of commands. */
export function sectionsOf(json: string): ReportSection[] {
  const { synthesis, review, analyses, findings, results, write_result, coverage } = (parseJson(json) ?? {}) as Report;
  const section = (title: string | undefined, text: unknown, isProse = false): ReportSection[] =>
    title && typeof text === 'string' ? [{ title, text, isProse }] : [];
  const items = [analyses, findings, results].flatMap((list) => (Array.isArray(list) ? list : []));
  const sections = [
    ...section('Summary', synthesis, true),
    ...Object.entries(review ?? {}).flatMap(([angle, text]) => section(angle, text ?? 'This was not done.')),
    ...items.flatMap(({ task, perspective, analysis, answer, response, error }) =>
      section(perspective ?? task, error ? 'This was not done.' : (analysis ?? answer ?? response), !!response),
    ),
    ...section('Written', write_result?.path),
  ];
  return sections.length > 0 ? [...sections, ...section('What was read', coverage)] : [];
}
