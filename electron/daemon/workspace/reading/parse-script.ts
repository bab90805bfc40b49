import { parse, type ParserPlugin } from '@babel/parser';
import { keepingLast } from './last-result.ts';

/** Throws at the first syntax error. `extension` may be that of a declaration file, such as `.d.ts`. */
export const parseScript = keepingLast((text: string, extension: string): ReturnType<typeof parse> => {
  const typescript: ParserPlugin = ['typescript', { dts: extension.startsWith('.d.') }];
  const dialect: ParserPlugin[] =
    extension === '.tsx' ? [typescript, 'jsx'] : extension.includes('t') ? [typescript] : ['jsx'];
  if (!extension.includes('t') && text.slice(0, 2000).includes('@flow')) dialect.push('flow');
  const leniency = { allowReturnOutsideFunction: true, allowUndeclaredExports: true };
  return parse(text, { sourceType: 'unambiguous', ...leniency, plugins: [...dialect, 'decorators-legacy'] });
});
