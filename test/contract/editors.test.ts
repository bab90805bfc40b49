import { expect, test } from 'vitest';
import { editorLink } from '../../electron/contract/editors.ts';

test.for([
  ['vscode', '/home/me/a b#1?.ts', 'vscode://file/home/me/a%20b%231%3F.ts:7'],
  ['cursor', 'C:\\Users\\Jö\\a.ts', 'cursor://file/C:/Users/J%C3%B6/a.ts:7'],
  ['vscode', '\\\\server\\share\\a.ts', 'vscode://file//server/share/a.ts:7'],
  ['zed', '/tmp/back\\slash" --run', 'zed://file/tmp/back%5Cslash%22%20--run:7'],
  ['idea', '/tmp/a&line=1', 'idea://open?file=%2Ftmp%2Fa%26line%3D1&line=7'],
] as const)('%s gets a link in which %s stays a path', ([editor, path, link]) => {
  expect(editorLink({ editor, path, line: 7 })).toBe(link);
});
