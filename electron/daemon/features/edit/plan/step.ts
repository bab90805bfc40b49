import * as z from 'zod';

const texts = z.array(z.string().max(100)).max(6);
const which = z.enum(['all', 'only public', 'only private']);
const pair = z.object({ old: z.string().max(100), new: z.string().max(100) });

/** What each kind of change needs to know. `in` names the functions or classes that it is limited to. */
export const STEPS = {
  rename: z.object({
    names: z.array(pair).min(1).max(12),
    what: z.enum(['variable', 'function', 'method', 'field', 'class', 'any']),
    in: texts,
    except: z.array(z.enum(['comments', 'strings'])).max(2),
  }),
  remove: z.object({
    targets: z
      .array(
        z.object({
          what: z.enum(['comment', 'docstring', 'call', 'definition', 'import', 'argument', 'line', 'part']),
          find: z.string().max(100),
        }),
      )
      .min(1)
      .max(8),
    in: texts,
    if: z.string().max(100),
  }),
  document: z.object({
    which,
    what: z
      .array(z.enum(['function', 'method', 'class', 'constant', 'module']))
      .min(1)
      .max(5),
    in: texts,
  }),
  types: z.object({ what: z.enum(['all', 'parameters', 'returns']), which, in: texts }),
  reword: z.object({
    what: z.enum(['comments', 'docstrings', 'both', 'strings', 'text']),
    find: texts,
    in: texts,
    language: z.string().max(30),
  }),
  insert: z.object({
    where: z.enum(['top', 'imports', 'end', 'before', 'after', 'body']),
    find: texts,
    in: texts,
    text: z.string().max(2000),
  }),
  change: z.object({ swaps: z.array(pair).max(6), in: texts, span: z.enum(['line', 'block']) }),
  spacing: z.object({ what: z.enum(['trailing', 'tabs', 'other']) }),
};

export type Kind = keyof typeof STEPS;

export type FormOf<Own extends Kind> = z.output<(typeof STEPS)[Own]>;

export type Swap = z.output<typeof pair>;

/** What is found out about a step after its form is filled in. */
interface Findings {
  /** The caller has given the step, so nothing in it is a model's guess. */
  isGiven?: boolean;
  /** The caller's pattern for the lines of this step alone. */
  match?: string;
  /** The type that the caller gives a parameter, or `return`. */
  typed?: { name: string; type: string };
  /** All of `in` are meant as names, whether a file defines them or not. */
  isNamed?: boolean;
  /** No method is meant. */
  isTopLevel?: boolean;
  /** Such as `static` or `struct`. Where some definitions have one, only those are meant. */
  keywords?: string[];
  /** Fields are to be documented: those of these names, or all. */
  fields?: string[];
  /** The names that a later step imports. */
  reimported?: string[];
  /** Functions and classes that the request names in order to leave them alone. */
  spared?: string[];
  /** Other code that a request to remove lines names. It may say which of them are meant. */
  clues?: string[];
  /** The request has a keyword such as `public` or `export`, so its limit is no guess. */
  isLimitSaid?: boolean;
  /** The request describes the definitions that are to go, so any may be meant. */
  isDescribed?: boolean;
}

interface ChangeFindings {
  /** The terms that code looks for. */
  find: string[];
  /** Other code that the request names. A line with it is part of a site just above. */
  beside?: string[];
  /** The swaps are all that is asked for, with no condition. */
  isPlain?: boolean;
  /** The instruction's words for where the swaps hold, which code cannot test. */
  condition?: string;
}

export type StepOf<Own extends Kind> = { kind: Own } & FormOf<Own> &
  Findings &
  (Own extends 'change' ? ChangeFindings : unknown);

/** Code that matches a pattern becomes other code. Only a caller can give one. */
export interface Replacement extends Findings {
  kind: 'replace';
  find: string;
  to: string;
  in: string[];
  /** Where it holds. Left out: in code, or else in strings, or else in comments. */
  place?: 'code' | 'strings' | 'comments' | 'text';
}

/** One kind of change that an instruction asks for, and where. */
export type Step = { [Own in Kind]: StepOf<Own> }[Kind] | Replacement;
