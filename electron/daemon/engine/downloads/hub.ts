import * as z from 'zod';
import type { HubRepository, RemoteFile, RemoteModel } from '../../../contract/download.ts';
import { HomeswarmError } from '../../../contract/errors.ts';
import { chooseModel, groupModels, isSafePath, parseModelName } from './hub-names.ts';
import { isRefusal, serverTrouble, type Network } from './network.ts';
import { holdsWeights, weightsModel } from './publisher-weights.ts';

const MAX_PAGES = 50;
const GIVE_TOKEN = 'set HF_TOKEN or run "homeswarm downloads token"';

const treeSchema = z.array(
  z.object({
    path: z.string(),
    oid: z.string().default(''),
    size: z.int().nonnegative().default(0),
    lfs: z.object({ oid: z.string(), size: z.int().nonnegative() }).nullish(),
  }),
);
const searchSchema = z.array(
  z.object({
    id: z.string(),
    downloads: z.number().default(0),
    likes: z.number().default(0),
    gated: z.unknown().optional(),
    lastModified: z.string().optional(),
  }),
);

/** A ready GGUF if the repository has one, and else its publisher's weights, in `convertTo` unless the name says. */
export async function resolveModel(
  network: Network,
  text: string,
  signal?: AbortSignal,
  convertTo?: string,
): Promise<RemoteModel> {
  const name = parseModelName(text);
  const files = await listFiles(network, name.repo, signal);
  const ready = files.filter(isGguf);
  if (name.file || groupModels(name.repo, ready).length > 0 || !holdsWeights(files)) return chooseModel(name, ready);
  const readJson = async ({ url }: RemoteFile): Promise<unknown> => {
    const { response, body } = await network.json(url, signal);
    if (!response.ok) throw troubleWith(network, name.repo, response);
    return body;
  };
  return weightsModel({ ...name, quant: name.quant ?? convertTo }, files, network.route.hub, readJson);
}

/** A hub may list files that it will not give. Asking for one byte shows that before anything is promised. */
export async function checkAccess(network: Network, { repo, parts }: RemoteModel, signal: AbortSignal): Promise<void> {
  const response = await network.fetch(parts.at(-1)!.url, { signal, headers: { range: 'bytes=0-0' } });
  await response.body?.cancel();
  if (isRefusal(response)) throw hubRefusal(network, repo, response);
}

const isGguf = ({ path, sha256 }: RemoteFile): boolean => /\.gguf$/i.test(path) && sha256 !== undefined;

const troubleWith = (network: Network, subject: string, response: Response): HomeswarmError =>
  isRefusal(response) ? hubRefusal(network, subject, response) : serverTrouble(response);

export async function listRemoteModels(network: Network, text: string, signal?: AbortSignal): Promise<RemoteModel[]> {
  const { repo } = parseModelName(text);
  return groupModels(repo, (await listFiles(network, repo, signal)).filter(isGguf));
}

/** Repositories of GGUF files, most downloaded first. */
export async function searchHub(
  network: Network,
  search: string,
  limit: number,
  signal?: AbortSignal,
): Promise<HubRepository[]> {
  const query = new URLSearchParams({
    search: search.trim(),
    filter: 'gguf',
    sort: 'downloads',
    direction: '-1',
    limit: String(limit),
  });
  for (const field of ['downloads', 'likes', 'gated', 'lastModified']) query.append('expand[]', field);
  const { response, body } = await network.json(`${network.route.hub}/api/models?${query}`, signal);
  const found = searchSchema.safeParse(body).data;
  if (!found) throw troubleWith(network, 'the search', response);
  return found.map(({ id, downloads, likes, gated, lastModified }) => {
    return { repo: id, downloads, likes, gated: Boolean(gated), updatedAt: lastModified };
  });
}

/** Only files with a published hash. */
async function listFiles(network: Network, repo: string, signal?: AbortSignal): Promise<RemoteFile[]> {
  const { hub } = network.route;
  const address = `${hub}/api/models/${repo}/tree/main`;
  const files: RemoteFile[] = [];
  let query: string | undefined = '?recursive=true';
  for (let page = 0; query !== undefined; page++) {
    if (page === MAX_PAGES)
      throw new HomeswarmError('too_large', `${repo} has too many files to list. Choose another repository.`);
    const { response, body } = await network.json(address + query, signal);
    const entries = treeSchema.safeParse(body).data;
    if (!entries) throw troubleWith(network, repo, response);
    for (const { path, oid, size, lfs } of entries) {
      // The hub lists a gated repository's files to anyone, with stars in place of their hashes.
      if (lfs?.oid.startsWith('*')) throw gatedRefusal(network, repo);
      if (!isSafePath(path) || !(lfs ? /^[0-9a-f]{64}$/.test(lfs.oid) : /^[0-9a-f]{40}$/.test(oid))) continue;
      const url = `${hub}/${repo}/resolve/main/${path.split('/').map(encodeURIComponent).join('/')}`;
      files.push({ path, url, ...(lfs ? { bytes: lfs.size, sha256: lfs.oid } : { bytes: size, gitSha1: oid }) });
    }
    // A mirror passes on the hub's own link, so only its query is taken.
    query = /<[^>?]*(\?[^>]*)>;\s*rel="next"/.exec(response.headers.get('link') ?? '')?.[1];
  }
  return files;
}

function gatedRefusal({ route }: Network, repo: string): HomeswarmError {
  const then = route.token ? 'with the account that your token belongs to' : `and ${GIVE_TOKEN}`;
  return new HomeswarmError('refused', `${repo} is gated. Accept its licence at ${route.hub}/${repo} ${then}.`, {
    plain: {
      text: `${repo} is only for those who have accepted its licence, at ${route.hub}/${repo}.`,
      mend: 'hub_token',
    },
  });
}

export function hubRefusal(network: Network, repo: string, { status, headers, url }: Response): HomeswarmError {
  const { host } = new URL(url);
  if (headers.get('x-error-code') === 'GatedRepo') return gatedRefusal(network, repo);
  if (status === 401 && network.route.token) {
    return new HomeswarmError(
      'refused',
      `${host} did not accept the token for ${repo}. Check the name, and for another token ${GIVE_TOKEN}.`,
      { plain: { text: `${host} did not accept your token for ${repo}.`, mend: 'hub_token' } },
    );
  }
  // The hub answers 401 to a stranger whether a repository is private or missing.
  if (status === 401 || status === 404) {
    return new HomeswarmError(
      'not_found',
      `${repo} was not found on ${host}. Check the name; if it is private, ${GIVE_TOKEN}.`,
      { plain: { text: `${repo} was not found on ${host}, or is private.`, mend: 'hub_token' } },
    );
  }
  return new HomeswarmError('refused', `${host} refused ${repo} (status ${status}).`, {
    remedy: 'Set HF_ENDPOINT to a mirror that this network allows.',
    plain: { mend: 'network_settings' },
  });
}
