import { generateKeyPairSync } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { findSecrets } from '../../../../electron/daemon/workspace/secrets/find.ts';
import {
  addsMask,
  MASK,
  outputWithoutSecrets,
  reversiblyMasked,
  withoutSecrets,
} from '../../../../electron/daemon/workspace/secrets/masks.ts';
import { madeUp, TOKENS } from '../../../support/secrets.ts';

describe('finding secrets', () => {
  it.each(Object.entries(TOKENS))('masks a token of %s, with no name beside it', async (_, token) => {
    expect(await withoutSecrets(`sent "${token}" twice\nnext`)).toBe(`sent "${MASK}" twice\nnext`);
  });

  it.each([
    ['a.js', 'const apiKey = "@";', madeUp(32)],
    ['a.py', 'connect(password="@")', 'Tr0ub4dor&3'],
    ['a.yml', 'db:\n  password: @\n  port: 5432', 'hunter22'],
    ['a.json', '{"client_secret":"@","id":7}', madeUp(24)],
    ['a.xml', '<password>@</password>', 'hunter22'],
    ['a.yaml', '- name: DB_PASSWORD\n  value: @', 'hunter22'],
    ['a.md', 'postgres://app:@@db.internal/app', 's3cr3t-pw'],
    ['a.log', 'GET /v1?api_key=@&page=2 200', madeUp(20)],
    ['Dockerfile', 'ENV DB_PASSWORD=@', 'hunter22'],
    ['a.cs', 'Open("Server=db;Password=@;Port=1")', 'hunter22'],
    ['notes.txt', 'Wi-Fi password: @', 'hunter22'],
    ['a.rb', 'connect("redis://:@@cache:6379")', 'p@ss-w0rd'],
    ['a.sh', 'curl -H "Authorization: Bearer @" $URL', madeUp(40)],
  ])('masks the value in %s: %s', async (path, text, secret) => {
    expect(await withoutSecrets(text.replace('@', secret), path)).toBe(text.replace('@', MASK));
  });

  it.each([
    ['a.js', 'const password = request.body.password;\nconst token = await getToken(user);'],
    ['a.ts', 'interface Login { password: string; apiKey?: string }'],
    ['a.py', 'API_KEY = os.environ["API_KEY"]\npassword = None'],
    ['a.yml', 'password: ${{ secrets.DB_PASSWORD }}\ntoken: <your token>'],
    ['a.json', '{"integrity":"sha512-dPnplMyjJYpVCJDNTjpUA8c/AfoHbWANJJJWKroK50DGGhAB4Oumzk=="}'],
    ['a.json', `{"nextPageToken":"${madeUp(30)}"}`],
    ['a.rb', 'Relayer.new(password: password).relay(input)\nlambda do |a, no_password: false|'],
    ['a.js', 'for(b in{password:!0,image:!0})'],
    ['a.py', 'connect(password=entered1)'],
    ['a.txt', 'unnecessary-pass:7:4:7:8::Unnecessary'],
    ['a.go', 'const header = "-----BEGIN PRIVATE KEY-----"\nfunc parse() {}'],
  ])('leaves %s alone: %s', async (path, text) => {
    expect(await findSecrets(text, path)).toEqual([]);
  });

  const pem = generateKeyPairSync('rsa', { modulusLength: 1024 })
    .privateKey.export({ type: 'pkcs8', format: 'pem' })
    .toString();
  it.each([
    ['as it is', pem],
    ['in JSON', JSON.stringify({ private_key: pem })],
    ['in a diff', pem.replace(/^/gm, '+')],
    ['with CRLF and an indent', pem.replaceAll('\n', '\r\n    ')],
    ['without its start', pem.split('\n').slice(3).join('\n')],
  ])('masks a private key %s, and keeps the line numbers', async (_, text) => {
    const shown = await withoutSecrets(text);
    for (const line of pem.split('\n').filter((each) => /^[^-]{8}/.test(each)))
      expect(shown).not.toContain(line.slice(1));
    expect(shown.split('\n')).toHaveLength(text.split('\n').length);
  });
});

it('masks all that grep prints of a secret-looking file, whatever it looks like', async () => {
  const others = 'src/a.js:3:const mode = "plain";\n.env: Permission denied';
  expect(await outputWithoutSecrets(`./.env:MODE=plain\nconf\\kubeconfig:7:  user: me\n${others}`)).toBe(
    `./.env:${MASK}\nconf\\kubeconfig:7:${MASK}\n${others}`,
  );
});

describe('text that a model changes', () => {
  const lines = [`a = "${TOKENS.GitHub}"`, `b = "${TOKENS.npm}"`];
  const maskedOf = async (text: string) => reversiblyMasked(text, await findSecrets(text));

  it('gets each secret back where its mask went', async () => {
    const { text, restore } = await maskedOf(lines.join('\n'));
    expect(text).toBe(`a = "${MASK}_1_"\nb = "${MASK}_2_"`);
    expect(restore(text.split('\n').reverse().join('\n'))).toBe([...lines].reverse().join('\n'));
  });

  it.each([MASK, `${MASK}_3_`, `${MASK}_1`, `${MASK}_1_`.toLowerCase()])(
    'is refused with the mask %s',
    async (mask) => {
      expect((await maskedOf(lines.join('\n'))).restore(`a = "${mask}"`)).toBeUndefined();
    },
  );

  it('may hold the word already', async () => {
    const original = `${lines[0]} # ${MASK}_1_`;
    const { text, restore } = await maskedOf(original);
    expect(restore(text)).toBe(original);
    expect(addsMask(original, `${original}!`)).toBe(false);
  });
});
