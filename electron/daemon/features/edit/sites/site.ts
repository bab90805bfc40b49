import type { Range } from '../../../workspace/syntax/range.ts';
import type { Use } from '../members/value.ts';

interface Place extends Range {
  /** What the caller's `match` and range are tested on, where that is more than the place itself. */
  about?: Range;
}

/** Code has decided what goes there. `shown` lets a model say whether the instruction's condition holds. */
export interface Decided extends Place {
  kind: 'decided';
  text: string;
  shown?: string;
  /** A model has said that it does. */
  isPicked?: boolean;
  /** It is in the call of a method, which may be another type's. */
  call?: Use & { name: string };
  /** It names a member of a value whose type the code does not give. */
  isAssumed?: boolean;
  /** Where a pattern has matched. */
  place?: Lines['place'] | 'member' | 'declaration';
}

/** The instruction seems to mean this place, but it cannot be changed safely. */
export interface Left extends Place {
  kind: 'left';
  why: string;
  /** Half of this change would break the file. */
  stopsFile?: boolean;
}

/** A name that is to be renamed stands here. Whether it means the same thing depends on all files. */
export interface Mention extends Place, Use {
  kind: 'mention';
  name: string;
  role: 'local' | 'top' | 'member' | 'key' | 'comment' | 'string';
  declares: boolean;
  /** Inside the functions or classes that the step names, if it names any. */
  isInScope: boolean;
  /** In a comment or string: it is written as code is. */
  isMarked?: boolean;
  /** In a comment or string: the kind of declaration around it, if that has a variable of this name. */
  localIn?: 'function' | 'class';
  /** The type that it stands in. */
  owner?: string;
  /** Where a field and a method may share a name, which of them it is. */
  isMethod?: boolean;
  /** Where it is declared at the top of a file: what other files may put before its dot. */
  modules?: string[];
  /** The import that its chain starts with. */
  root?: string;
  /** The words of the absolute path that it is imported from. */
  source?: string[];
  /** In a script, it stands in a class or after `this`. */
  isOfInstance?: boolean;
  /** A key that names a parameter. */
  isKeyword?: boolean;
  /** It is all of a string, and so may be looked up by name. */
  isWholeString?: boolean;
  /** The function that a parameter belongs to, or that a key is passed to. */
  callee?: string;
  /** The function that the callee hands its keywords on to, as Python's `partial` does. */
  forwardedTo?: string;
  /** It declares a member that only its own file or folder can use. */
  reach?: 'file' | 'folder';
  /** It declares a public Java class, whose file must have its name. */
  namesFile?: boolean;
  /** A pytest fixture, or a parameter that is given the fixture of its name. */
  isInjected?: boolean;
  /** A script's `#name`, which is another member than `name`. */
  isPrivate?: boolean;
  /** It is declared here as a function, and not as a value or a getter. */
  isCallable?: boolean;
  /** Its declaration says that it overrides another. */
  isOverride?: boolean;
  /** A bare name that may well be a member, as in Java or Ruby. */
  mayBeMember?: boolean;
  isShorthand?: boolean;
  /** A module that neither declares nor imports it means one of the language's own. */
  isGlobal?: boolean;
  /** The new name is taken here. */
  collides?: boolean;
}

/** A doc comment goes here. */
export interface Undocumented extends Place {
  kind: 'doc';
  name: string;
  shown: string;
  indent: string;
}

export interface Slot {
  /** A parameter's name, or `return`. */
  name: string;
  at: number;
  /** The type, where the code alone gives it. */
  known?: string;
  /** The type that other functions of the file give to a parameter of this name. */
  elsewhere?: string;
  /** Its default value is None. */
  mayBeNone?: boolean;
  /** Where the `=` before its default value stands, if that has no spaces. */
  tightEquals?: number;
}

export interface Untyped extends Place {
  kind: 'types';
  name: string;
  shown: string;
  slots: Slot[];
  /** Names that a hint must put in quotes, since they are not yet defined where it stands. */
  later: string[];
  /** The names in the file that could be types. */
  typeNames: string[];
  isAsync: boolean;
}

/** A paragraph of a comment or a document, or the words of a string. */
export interface Prose extends Place {
  kind: 'prose';
  text: string;
  /** What starts each further line. Absent where it must stay one line. */
  margin?: string;
  /** What would end the comment or string. */
  closer?: string;
  /** The name of what it documents, where it starts with that. */
  name?: string;
}

/** Whole lines, without the first one's indent, for a model to change. */
export interface Lines extends Place {
  kind: 'lines';
  text: string;
  indent: string;
  /** Where in `text` a term stands. */
  hits: Range[];
  term?: string;
  place: 'code' | 'string' | 'comment';
  /** How many arguments the call at the first hit has. */
  arity?: number;
  mayVanish?: boolean;
}

/** New lines go here, which a model writes. */
export interface Gap extends Place {
  kind: 'gap';
  shown: string;
  indent: string;
}

export type Site = Decided | Left | Mention | Undocumented | Untyped | Prose | Lines | Gap;
