import { clip } from '../../../../contract/text.ts';
import type { Step } from './step.ts';

const quoted = (terms: string[]): string =>
  terms.map((term) => `\`${clip(term.replace(/\s+/g, ' '), 40)}\``).join(', ');

/** What a step does, in a few words, so that the caller can see whether the instruction was understood. */
export function describeStep(step: Step, isMatched: boolean): string {
  const scopes = 'in' in step && step.in.length > 0 ? ` in ${step.in.join(', ')}` : '';
  const spared = step.spared?.length ? `, but not ${step.spared.join(', ')}` : '';
  return actionOf(step, isMatched || step.match !== undefined) + scopes + spared;
}

function actionOf(step: Step, isMatched: boolean): string {
  switch (step.kind) {
    case 'rename':
      return `rename ${step.names.map(({ old, new: next }) => `${old} to ${next}`).join(', ') || 'nothing that the instruction names'}`;
    case 'remove':
      return `remove ${step.targets.map(({ what, find }) => (find ? `${what} ${quoted([find])}` : `each ${what}`)).join(', ')}${step.if && ` if ${step.if}`}`;
    case 'document':
      return `document each ${step.which.replace(/^all|only (.*)/, '$1 ').trimStart()}${step.what.join(', ') || ['field', ...(step.fields ?? [])].join(' ')}`;
    case 'types':
      if (step.typed) return `type ${step.typed.name} as ${step.typed.type}`;
      return `add types${step.what === 'all' ? '' : ` of ${step.what}`}${step.which === 'all' ? '' : ` to ${step.which} functions`}`;
    case 'reword': {
      const what = step.what === 'both' ? 'comments and docstrings' : step.what;
      return `${step.language ? `translate ${what} into ${step.language}` : `reword ${what}`}${step.find.length > 0 ? ` with ${quoted(step.find)}` : ''}`;
    }
    case 'insert':
      return `insert ${step.text ? quoted([step.text]) : 'lines'} (${[step.where, quoted(step.find)].join(' ').trim()})`;
    case 'change':
      if (step.isPlain)
        return `replace ${step.swaps.map((swap) => `${quoted([swap.old])} with ${quoted([swap.new])}`).join(', ')}${step.in.length > 0 || isMatched ? '' : ' everywhere'}`;
      return isMatched
        ? 'change the lines that match'
        : step.find.length > 0
          ? `change the lines with ${quoted(step.find)}`
          : 'change any line';
    case 'replace':
      return step.to.trim()
        ? `replace ${quoted([step.find])} with ${quoted([step.to])}`
        : `remove ${quoted([step.find])}`;
    case 'spacing':
      return { trailing: 'trim trailing blanks', tabs: 'indent with tabs', other: 'change spacing' }[step.what];
  }
}
