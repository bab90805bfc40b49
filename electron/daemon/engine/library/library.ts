import { lstat, readdir, realpath, rm, rmdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, delimiter, dirname, join, resolve } from 'node:path';
import { HomeswarmError, messageOf } from '../../../contract/errors.ts';
import type { Library } from '../../../contract/model.ts';
import { sum } from '../../../contract/sum.ts';
import { clip } from '../../../contract/text.ts';
import { expandTilde } from '../../../platform/home.ts';
import { isInside } from '../../../platform/paths.ts';
import type { StoreDeps } from '../../store/deps.ts';
import { foldersOfOtherPrograms, type ModelFolder } from './folders.ts';
import { faultOfShape, Headers, type Measured } from './headers.ts';
import type { Model } from './model.ts';
import { ModelNames } from './names.ts';
import { scanFolder, type FoundModel } from './scan.ts';

// Folders are searched again unasked only while that takes at most this share of the time.
const SCAN_SHARE = 1 / 500;

export const sizeOf = ({ parts, projector }: Model): number =>
  sum(parts.map(({ bytes }) => bytes)) + (projector?.bytes ?? 0);

/** Every GGUF model on this machine, used where it lies. */
export class ModelLibrary {
  models: Model[] = [];
  skipped: Library['skipped'] = [];
  readonly headers: Headers;
  readonly #names: ModelNames;
  /** Named by a shell or a drop-in since the daemon started. */
  readonly #callersFolders = new Set<string>();
  #running?: Promise<void>;
  #next?: Promise<void>;
  #freshUntil = 0;

  constructor(
    private readonly deps: StoreDeps,
    readonly ownFolder: string,
    private readonly onChange: () => void,
  ) {
    this.headers = new Headers(deps.home);
    this.#names = new ModelNames(deps);
  }

  addFolders(paths: string[]): void {
    for (const path of paths.filter((folder) => !this.#callersFolders.has(folder))) {
      this.#callersFolders.add(path);
      this.invalidate();
    }
  }

  invalidate(): void {
    this.#freshUntil = 0;
  }

  /** The folders that the user named, in any way. */
  chosenFolders(): string[] {
    const fromVariable = (process.env.HOMESWARM_MODELS ?? '').split(delimiter);
    const all = [...fromVariable, ...this.deps.settings.current.modelFolders, ...this.#callersFolders];
    return [...new Set(all.filter((path) => path.trim()).map((path) => resolve(expandTilde(path.trim()))))];
  }

  /** Cheap enough to call at any time. */
  async refreshIfStale(): Promise<void> {
    await (performance.now() > this.#freshUntil ? this.refresh() : (this.#next ?? this.#running));
  }

  /** Sees every file that is there now, so it does not join a search that has already begun. */
  refresh(): Promise<void> {
    if (!this.#running) return (this.#running = this.#scan().finally(() => (this.#running = undefined)));
    return (this.#next ??= this.#running.then(() => {
      this.#next = undefined;
      return this.refresh();
    }));
  }

  /** By name, path or a unique part of a name. With `root`, only among the models in that folder. */
  async find(given: string, root?: string): Promise<Model> {
    await this.refreshIfStale();
    if (!this.models.some(({ name }) => name === given)) await this.refresh();
    const models = this.models.filter(({ path }) => !root || isInside(root, path));
    const wanted = given.replace(/^local\//, '').toLowerCase();
    const paths = [root ?? this.ownFolder, ...this.chosenFolders()].map((folder) =>
      resolve(folder, expandTilde(given)),
    );
    const rules: ((model: Model) => boolean)[] = [
      ({ name }) => name === given,
      ({ name }) => [wanted, `${wanted}:latest`, wanted.replace(/\.gguf$/, '')].includes(name.toLowerCase()),
      ({ parts }) => parts.some(({ path }) => paths.includes(path)),
    ];
    const exact = rules.map((rule) => models.filter(rule)).find((matches) => matches.length > 0);
    const broken = this.skipped.find(({ path }) => paths.includes(path) || stemOf(path) === stemOf(wanted));
    if (!exact && broken) throw new HomeswarmError('invalid', `${broken.path} cannot be used. ${broken.error}`);

    const matches = exact ?? models.filter(({ name }) => name.toLowerCase().includes(wanted));
    if (matches.length === 1) return matches[0]!;
    const list = (some: Model[]): string => clip(some.map(({ name }) => name).join(', '), 600);
    if (matches.length > 1)
      throw new HomeswarmError('invalid', `"${given}" could be any of: ${list(matches)}. Name one.`);
    const remedy = /\.gguf$/i.test(given)
      ? 'A file is used once its folder is in HOMESWARM_MODELS or the modelFolders setting.'
      : models.length > 0
        ? `Choose from: ${list(models)}.`
        : 'There are none yet; `homeswarm models catalogue` suggests some.';
    throw new HomeswarmError('not_found', `There is no model "${given}".`, { remedy, plain: { mend: 'open_models' } });
  }

  async learn({ shape }: Model, measured: Measured): Promise<void> {
    this.headers.learn(shape, measured);
    await this.refresh();
  }

  async refuseUnlessOurs({ name, path, source }: Model): Promise<void> {
    if (source === 'homeswarm' && (await this.#isOurs(path))) return;
    const remedy =
      source === 'ollama' ? `Remove it with \`ollama rm ${name}\`.` : `Delete ${path} yourself if you want to.`;
    throw new HomeswarmError('refused', `Homeswarm did not download ${name}, so it will not delete it. ${remedy}`);
  }

  /** Answers with the bytes that were freed. */
  async remove(model: Model): Promise<number> {
    await this.refuseUnlessOurs(model);
    const { parts, projector, path } = model;
    const shared = this.models.some((other) => other.path !== path && other.projector?.path === projector?.path);
    const files = projector && !shared ? [...parts, projector] : parts;
    return this.#delete(files.map((file) => file.path));
  }

  /** Deletes a file of ours that is no model, with its other parts. Undefined when `given` names none. */
  async removeUnusable(given: string): Promise<number | undefined> {
    await this.refresh();
    const ours = this.skipped.filter(({ removable }) => removable).map((file) => file.path);
    const isName = basename(given) === given && !this.models.some((model) => stemOf(model.path) === stemOf(given));
    const [path, ...others] = ours.filter((file) => (isName ? stemOf(file) === stemOf(given) : file === given));
    if (!path) return undefined;
    if (others.length > 0)
      throw new HomeswarmError(
        'invalid',
        `"${given}" could be any of: ${[path, ...others].join(', ')}. Give its path.`,
      );
    const beside = (await readdir(dirname(path))).map((name) => join(dirname(path), name));
    return this.#delete(beside.filter((file) => /\.gguf$/i.test(file) && stemOf(file) === stemOf(path)));
  }

  async #delete(paths: string[]): Promise<number> {
    const sizes = await Promise.all(paths.map(async (path) => (await lstat(path).catch(() => undefined))?.size ?? 0));
    for (const path of paths) await rm(path, { force: true, maxRetries: 5 });
    for (let folder = dirname(paths[0]!); isInside(this.ownFolder, dirname(folder)); folder = dirname(folder)) {
      if ((await readdir(folder)).length > 0) break;
      await rmdir(folder);
    }
    await this.refresh();
    return sum(sizes);
  }

  /** A folder that the user linked into ours is still theirs. */
  async #isOurs(path: string): Promise<boolean> {
    const [own, folder] = await Promise.all(
      [this.ownFolder, dirname(path)].map((each) => realpath(each).catch(() => '')),
    );
    return Boolean(own && folder) && isInside(own!, folder!);
  }

  async #scan(): Promise<void> {
    const start = performance.now();
    this.#freshUntil = Infinity;
    const folders: ModelFolder[] = [
      { path: this.ownFolder, source: 'homeswarm' },
      ...this.chosenFolders().map((path) => ({ path, source: 'folder' as const })),
      ...foldersOfOtherPrograms(process.platform, homedir(), process.env),
    ];
    const scans = await Promise.all(folders.map(scanFolder));
    if (this.#freshUntil > 0) this.#freshUntil = start + (performance.now() - start) / SCAN_SHARE;

    const everyLink = scans.flatMap((scan) => scan.found);
    const found = uniqueBy(everyLink, ({ realPath }) => realPath);
    const outcomes = await Promise.all(found.map((model) => this.#read(model)));
    const models = this.#names.give(outcomes.filter((outcome) => 'shape' in outcome));
    const unusable = [...scans.flatMap((scan) => scan.skipped), ...outcomes.filter((outcome) => 'error' in outcome)];
    const skipped = await Promise.all(
      uniqueBy(unusable, ({ path }) => path).map(async (file) => ({
        ...file,
        removable: await this.#isOurs(file.path),
      })),
    );
    const files = found.flatMap(({ parts, projectors }) => [parts, ...projectors.map((file) => [file])]);
    await this.headers.save(files).catch((error: unknown) => {
      this.deps.logger.warn({ error: messageOf(error) }, 'model headers not saved');
    });

    const describe = (list: Model[], rest: object): string =>
      JSON.stringify([list.map(({ name, parts, projector }) => [name, parts, projector]), rest]);
    if (describe(models, skipped) === describe(this.models, this.skipped)) return;
    Object.assign(this, { models, skipped });
    this.onChange();
  }

  async #read({ name, source, parts, projectors }: FoundModel): Promise<Model | Library['skipped'][number]> {
    const { path } = parts[0]!;
    const { shape, error, doubtful } = await this.headers.read(parts);
    if (!shape) return { path, error, ...(doubtful && { doubtful }) };
    const fault = faultOfShape(shape);
    if (fault) return { path, error: fault };
    // In a folder of many models, a vision part belongs only to those of its width.
    for (const projector of projectors) {
      const width = (await this.headers.read([projector])).shape?.projectsTo ?? shape.embedding;
      if (width === shape.embedding) return { name, path, source, parts, projector, shape };
    }
    return { name, path, source, parts, shape };
  }
}

const stemOf = (path: string): string =>
  basename(path)
    .toLowerCase()
    .replace(/(-\d{5}-of-\d{5})?\.gguf$/, '');

function uniqueBy<Item>(items: Item[], keyOf: (item: Item) => string): Item[] {
  const seen = new Set<string>();
  return items.filter((item) => !seen.has(keyOf(item)) && seen.add(keyOf(item)));
}
