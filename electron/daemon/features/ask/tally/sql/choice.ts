import type { Sign } from '../fields.ts';
import type { MEASURES } from '../query.ts';
import type { TIME_PARTS } from '../times.ts';

/** As the model names it. The data need not have it. */
export interface Column {
  name: string;
  part?: keyof typeof TIME_PARTS;
  /** Some piece of it is meant, which the model tried to cut out. */
  isPiece?: boolean;
  /** It is added to another, divided by it, or the like. */
  by?: { sign: Sign; column: Column };
}

export type Literal = string | number;

export interface Comparison {
  column: Column;
  /** `=` holds for any of the values. */
  op: '=' | '<' | '<=' | '>' | '>=' | 'between' | 'like' | 'null';
  values: Literal[];
  not: boolean;
}

/** Any of them must hold. */
export type Clause = Comparison[];

export interface Figure {
  /** Without one, records are counted. */
  measure?: { kind: (typeof MEASURES)[number]; column: Column };
  /** All of them must hold. */
  where: Clause[];
  /** The count is wanted as a share of the records that pass these. */
  among?: Clause[];
}

/** What the model's SQL asks for. */
export interface Choice extends Figure {
  isList?: boolean;
  groupBy?: Column;
  /** What a group's figure must be. */
  having?: Pick<Comparison, 'op' | 'values'>;
  isAscending?: boolean;
  /** Columns that are only to be shown. */
  shown: Column[];
}
