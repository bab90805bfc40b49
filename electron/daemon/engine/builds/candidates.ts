import { describeError, HomeswarmError, messageOf } from '../../../contract/errors.ts';
import type { Plain } from '../../../contract/plain.ts';
import { INSTALL_SOURCES, type InstallOffer, type InstallSource, type LlamaServer } from '../../../contract/runtime.ts';
import { condaSource, homebrewSource, wingetSource } from './package-sources.ts';
import { releaseSource } from './release-source.ts';
import type { BuildSource, Candidate, SourceContext } from './source.ts';

const SOURCES: Record<InstallSource, BuildSource> = {
  github: releaseSource,
  'conda-forge': condaSource,
  homebrew: homebrewSource,
  winget: wingetSource,
};

/** Why builds were passed over. Of all their remedies only the first is told, since it is that of the best build. */
export class Setbacks {
  readonly notes: string[] = [];
  #remedied?: HomeswarmError;

  add(cause: unknown, lead = ''): void {
    const explained = cause instanceof HomeswarmError ? cause : undefined;
    const note = lead + (explained?.details.plain?.text ?? explained?.problem ?? messageOf(cause));
    if (!this.notes.includes(note)) this.notes.push(note);
    if (explained?.details.remedy) this.#remedied ??= explained;
  }

  nothingLeft(source?: InstallSource, kept?: LlamaServer): HomeswarmError {
    const none = this.notes.length === 0;
    const reasons = none ? [`No program that installs from ${source} was found on this machine.`] : [...this.notes];
    if (kept) reasons.push(`${kept.path} stays in use.`);
    const { remedy: best, plain: given } = this.#remedied?.details ?? {};
    const remedy =
      best ?? (source ? 'Try again without --source.' : 'Set HOMESWARM_LLAMA_SERVER to a llama-server of your own.');
    const lines = ['llama.cpp could not be installed.', ...reasons.map((text) => `- ${text}`)];
    const plain: Plain = {
      text: ['llama-server could not be installed.', ...reasons, ...(best && !given ? [best] : [])].join(' '),
      mend: best || source ? given?.mend : 'network_settings',
    };
    return new HomeswarmError('unavailable', [...lines, remedy].join('\n'), { plain });
  }
}

export const isSlowOffer = ({ usesGpu, unusedFeatures }: Omit<InstallOffer, 'notes'>): boolean =>
  !usesGpu && unusedFeatures.length > 0;

/** Every build that could be installed, best first. One that is known to be slow comes after all others. */
export async function* candidatesFrom(
  only: InstallSource | undefined,
  context: SourceContext,
): AsyncGenerator<Candidate> {
  const slow: Candidate[] = [];
  for (const name of only ? [only] : INSTALL_SOURCES) {
    try {
      for await (const candidate of SOURCES[name](context)) {
        if (isSlowOffer(candidate.offer)) slow.push(candidate);
        else yield candidate;
      }
    } catch (error) {
      context.signal.throwIfAborted();
      if (describeError(error).code !== 'unavailable') throw error;
      context.note(error);
    }
  }
  yield* slow;
}
