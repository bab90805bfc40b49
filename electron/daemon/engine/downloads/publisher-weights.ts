import type { RemoteFile, RemoteModel } from '../../../contract/download.ts';
import { HomeswarmError } from '../../../contract/errors.ts';
import { sum } from '../../../contract/sum.ts';
import { formatBytes } from '../../../contract/text.ts';
import type { ModelName } from './hub-names.ts';

const WEIGHTS = /^model(?:-\d+-of-(\d+))?\.safetensors$/;
const NEEDED = ['config.json', 'tokenizer.json', 'tokenizer_config.json'];
const OPTIONAL = ['chat_template.jinja'];
/** @limit {bytes} The tokenizer of a model to convert */
const MOST_SETTINGS_BYTES = 40 * 2 ** 20;

export const isWeights = ({ path }: RemoteFile): boolean => WEIGHTS.test(path);

export const holdsWeights = (files: RemoteFile[]): boolean => files.some(({ path }) => path.endsWith('.safetensors'));

export const cannotConvert = (repo: string, hub: string, cause: string): HomeswarmError =>
  new HomeswarmError(
    'invalid',
    `${repo} has no GGUF file and cannot be converted, since ${cause}. ` +
      `Pull a GGUF copy of it instead: ${hub}/models?library=gguf&other=base_model:quantized:${repo} lists them.`,
  );

/** What converting a repository's safetensors takes and gives. Of its files it reads only `config.json`. */
export async function weightsModel(
  { repo, quant: asked }: ModelName,
  files: RemoteFile[],
  hub: string,
  readJson: (file: RemoteFile) => Promise<unknown>,
): Promise<RemoteModel> {
  const [{ readConfig, Unconvertible }, { dataBytesOf, layoutOf, QUANTS }] = await Promise.all([
    import('../conversion/config.ts'),
    import('../conversion/layout.ts'),
  ]);
  const named = (name: string): RemoteFile | undefined => files.find(({ path }) => path === name);
  try {
    if (!named('config.json')) throw new Unconvertible('it has no config.json');
    const config = readConfig(await readJson(named('config.json')!));
    const lacking = NEEDED.find((name) => !named(name));
    if (lacking) throw new Unconvertible(`it has no ${lacking}`);
    const settings = [...NEEDED, ...OPTIONAL].flatMap((name) => named(name) ?? []);
    const large = settings.find(({ bytes }) => bytes > MOST_SETTINGS_BYTES);
    if (large) throw new Unconvertible(`its ${large.path} is larger than ${formatBytes(MOST_SETTINGS_BYTES)}`);
    const whole = named('model.safetensors');
    const weights = whole ? [whole] : files.filter(isWeights);
    if (weights.length === 0 || weights.some(({ path }) => Number(WEIGHTS.exec(path)![1] ?? 1) !== weights.length))
      throw new Unconvertible('it has no complete set of model.safetensors files');

    const quant = QUANTS.find((known) => known === (asked?.toUpperCase() ?? QUANTS[0]));
    if (!quant) {
      const message = `${repo} has no GGUF file, and can be converted only to ${QUANTS.join(', ')}. Name one of those.`;
      throw new HomeswarmError('not_found', message);
    }
    const parts = [...settings, ...weights];
    // The header holds the tokenizer, in less room than its JSON takes.
    const bytes = dataBytesOf(layoutOf(config, quant)) + named('tokenizer.json')!.bytes;
    const converted = { file: `${repo.split('/')[1]}-${quant}.gguf`, bytes };
    const total = sum(parts.map((part) => part.bytes));
    return { name: `${repo}:${quant}`, repo, quant, parts, converted, bytes: total, preferred: quant === QUANTS[0] };
  } catch (error) {
    throw error instanceof Unconvertible ? cannotConvert(repo, hub, error.message) : error;
  }
}
