import { extensionOf, hasLogName, originalName } from '../reading/formats.ts';
import { namedValuesIn } from './named-values.ts';
import { privateKeysIn } from './private-keys.ts';
import { merged, type Span } from './span.ts';
import { tokenFinder } from './tokens.ts';

const SETTINGS = /^\.(ya?ml|toml|ini|cfg|conf|cnf|config|properties|env|json[cl5]?|ndjson|xml|plist|[ct]sv|service)$/;

let loading: ReturnType<typeof tokenFinder> | undefined;

/** The secrets in a text, in order. `path` tells settings and logs from code and prose. */
export async function findSecrets(text: string, path = ''): Promise<Span[]> {
  const tokensIn = await (loading ??= tokenFinder());
  const isSettings = SETTINGS.test(extensionOf(originalName(path))) || hasLogName(path);
  return merged([...privateKeysIn(text), ...tokensIn(text), ...namedValuesIn(text, isSettings)]);
}
