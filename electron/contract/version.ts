import manifest from '../../package.json' with { type: 'json' };

export const VERSION: string = manifest.version;

export const isOlderThanThis = (version: string): boolean => {
  const [theirs, ours] = [version, VERSION].map((text) => text.split('.').map((part) => parseInt(part, 10)));
  const difference = ours!.map((part, index) => part - (theirs![index] ?? 0)).find((value) => value !== 0);
  return (difference ?? 0) > 0;
};
