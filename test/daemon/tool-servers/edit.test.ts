import { expect, test } from 'vitest';
import { edited } from '../../../electron/daemon/features/tool-servers/edit.ts';

const program = {
  name: 'notes',
  command: 'notes',
  args: ['--token', 'one$&', '--db=pg://me:two@box/db'],
  env: { KEY: 'three' },
};

test('an edit keeps the keys that the form never saw', () => {
  const args = ['--quiet', '--token', '[hidden]', '--db=pg://me:[hidden]@attic/db'];
  expect(edited(program, { ...program, args, env: { KEY: '[hidden]', MORE: 'four' } })).toMatchObject({
    args: ['--quiet', '--token', 'one$&', '--db=pg://me:two@attic/db'],
    env: { KEY: 'three', MORE: 'four' },
  });
  const site = { name: 'notes', url: 'http://box:1/mcp?api_key=one', transport: 'sse' as const };
  expect(edited(site, { name: 'notes', url: 'http://box:2/mcp?api_key=[hidden]' })).toMatchObject({
    url: 'http://box:2/mcp?api_key=one',
    transport: 'sse',
  });
});

test('a key that cannot be placed is refused, and never stored as its stand-in', () => {
  expect(() => edited(program, { ...program, args: ['--token', '[hidden]'] })).toThrow('cannot tell which key');
  expect(() => edited(program, { ...program, env: { OTHER: '[hidden]' } })).toThrow('whole value of OTHER');
  expect(() => edited(program, { ...program, env: { KEY: 'Bearer [hidden]' } })).toThrow('whole value of KEY');
});
