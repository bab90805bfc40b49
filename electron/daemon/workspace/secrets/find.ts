import { basename } from 'node:path';
import { hasLogName } from '../reading/formats.ts';
import { loginsIn } from './logins.ts';
import { namedValuesIn } from './named-values.ts';
import { privateKeysIn } from './private-keys.ts';
import { merged, type Span } from './span.ts';
import { tokenFinder } from './tokens.ts';
import { tracesIn } from './traces.ts';

/** Also of a copy or a template: `.env.example`, `app.yml.bak`. */
export const SETTINGS_NAME =
  /\.(ya?ml|toml|ini|cfg|conf|cnf|config|properties|env|vars|json[cl5]?|ndjson|xml|plist|[ct]sv|service)(?![\w(]|\.([cm]?[jt]sx?|py|rb|go)\b)/i;

let loading: ReturnType<typeof tokenFinder> | undefined;

/** The secrets in a text, in order. `path` tells settings and logs from code and prose. */
export async function findSecrets(text: string, path = ''): Promise<Span[]> {
  const tokensIn = await (loading ??= tokenFinder());
  const isSettings = SETTINGS_NAME.test(basename(path)) || hasLogName(path);
  const kind = isSettings ? 'settings' : /\.(md|markdown|rst|txt|pdf|docx|pptx)$/i.test(path) ? 'prose' : 'code';
  const places = tracesIn(text);
  return merged([
    ...privateKeysIn(text),
    ...tokensIn(text),
    ...loginsIn(text, places),
    ...namedValuesIn(text, kind, places),
  ]);
}
