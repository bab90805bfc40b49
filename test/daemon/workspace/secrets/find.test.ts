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
    ['Dockerfile', 'FROM node\nENV API_KEY @', madeUp(32)],
    ['settings.py', "SECRET_KEY = '@'", 'django-insecure-8h$(2!x%(9q#m4z&w7v^b1n)c5t@r3y_e6u+i0o=p*l'],
    ['wp-config.php', "define( 'DB_PASSWORD', '@' );", 'hunter22'],
    ['a.sh', 'export WEATHER_KEY=@', madeUp(32)],
    ['a.ts', "const key = process.env.API_KEY ?? '@';", madeUp(32)],
    ['a.ts', "const apiKey =\n  '@';", madeUp(80)],
    ['a.yml', 'api_key: >-\n  @', madeUp(40)],
    ['a.rs', 'const API_KEY: &str = "@";', madeUp(40)],
    ['a.sql', "CREATE USER app WITH PASSWORD '@';", 'hunter22'],
    ['a.sql', "CREATE USER app IDENTIFIED BY '@';", 'hunter22'],
    ['redis.conf', 'requirepass @', 'hunter22'],
    ['a.sh', 'curl -s -u admin:@ $URL', 'hunter22'],
    ['a.sh', 'mysql -uroot -p@ shop', 'hunter22'],
    ['a.sh', 'git clone https://@@git.test/shop.git', madeUp(40)],
    ['a.go', 'sql.Open("mysql", "root:@@tcp(db:3306)/shop")', 'hunter22'],
    ['a.js', "post('https://discord.com/api/webhooks/123456789012345678/@')", madeUp(68)],
    ['a.py', 'Bot("@")', `1234567890:AA${madeUp(33)}`],
    ['a.py', 'verify("@")', `whsec_${madeUp(32)}`],
  ])('masks the value in %s: %s', async (path, text, secret) => {
    // At an even place and an odd one.
    for (const each of [text, `\n${text}`])
      expect(await withoutSecrets(each.replace('@', secret), path)).toBe(each.replace('@', MASK));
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
    ['a.js', `const PUBLIC_KEY = '${madeUp(32)}', STORAGE_KEY = 'shop.cart';`],
    ['a.yml', 'password:\n  "too_short_for_the_2nd_time": Too short'],
    ['a.sh', 'curl -u "$USER:$PASSWORD" $URL && mysql -uroot -p shop'],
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
