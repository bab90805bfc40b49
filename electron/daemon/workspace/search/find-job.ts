import type { ScannedFile } from '../reading/scan.ts';
import { isNamed, type Source } from '../reading/source.ts';
import { candidatesIn, type Candidate } from './candidates.ts';
import { chooseExcerpts } from './choose.ts';
import type { Found, Search } from './excerpt.ts';
import { IndexCache } from './index-cache.ts';
import type { Entry } from './index-file.ts';
import { profileOf, type Profile } from './profile.ts';
import { queryOf, queryOfTerms, type Query } from './query.ts';
import { Ranking } from './ranking.ts';
import { looksGenerated, standingOf } from './roles.ts';
import { chooseSpots, namesNear, spotsOf, valuesOf } from './spots.ts';
import { roughDefinitions } from './symbols/definitions.ts';
import { cutTexts, readTexts } from './text.ts';

export interface Indexed extends Found {
  /** Logs and tables, which are for `streamSearch`. */
  streamed: Source[];
  /** What finding each of the query's terms is worth. */
  worth: Map<string, number>;
}

/** So many files are looked at closely, or one for each of these characters where that is more. */
const LEAST_FILES = 12;
const CHARACTERS_PER_FILE = 800;
/** Parsing this takes about a tenth of a second. Files that do not fit are cut by their layout. */
const PARSED_BYTES = 2 ** 16;
/** So many more are read for the values of the names that the best lines use. */
const FOLLOWED_FILES = 8;

interface Profiled {
  source: Source;
  profile: Profile;
  isGenerated: boolean;
}

/** Ranks every file by its profile, then reads the best few again for their excerpts. */
export async function run({ search, home }: { search: Search; home: string }): Promise<Indexed> {
  const match = search.match ? new RegExp(search.match) : undefined;
  const cache = match ? undefined : new IndexCache(home, search.sources);
  const [files, streamed, profiled]: [ScannedFile[], Source[], Profiled[]] = [[], [], []];
  for (const source of search.sources) {
    const make = (): ReturnType<typeof entryOf> => entryOf(source, match);
    const { progress, profile, isGenerated = false, error } = await (cache?.entryOf(source, make) ?? make());
    if (!profile) streamed.push(source);
    else {
      files.push({ label: source.label, ...progress, ...(error && { error }) });
      profiled.push({ source, profile, isGenerated });
    }
  }
  cache?.save();

  const most = Math.max(LEAST_FILES, search.characters / CHARACTERS_PER_FILE) * (search.isBrief ? 2 : 1);
  const { candidates, worth } = await bestOf(profiled, queryOf(search), most, match);
  const wanted = { worth, match };
  if (!search.isBrief)
    return { excerpts: chooseExcerpts(candidates, search.characters, wanted), files, streamed, worth };

  const spots = spotsOf(candidates, wanted);
  const names = match ? new Map<string, number>() : namesNear(spots, wanted);
  const unread = profiled.filter(({ source }) => !candidates.some(([best]) => best?.label === source.label));
  const further = await bestOf(unread, queryOfTerms([...names.keys()]), FOLLOWED_FILES);
  const values = valuesOf(names, [...candidates, ...further.candidates]);
  return { excerpts: chooseSpots([...spots, ...values], search.characters, wanted), files, streamed, worth };
}

/** The parts of the `most` best files. */
async function bestOf(
  profiled: Profiled[],
  query: Query,
  most: number,
  match?: RegExp,
): Promise<{ candidates: Candidate[][]; worth: Map<string, number> }> {
  const asked = new Set(query.sequence);
  const ranking = new Ranking(query);
  const best = profiled
    .map((file) => ({ ...file, hits: ranking.add(file.profile, file.source.label) }))
    .filter(({ hits }) => hits.found.length > 0)
    .map(({ source, isGenerated, hits }) => {
      const standing = isNamed(source) ? 1 : standingOf(source.label, isGenerated, asked);
      return { source, standing, score: ranking.score(hits, standing).file };
    })
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, most);
  const worth = ranking.worth();
  const candidates: Candidate[][] = [];
  let parsed = 0;
  for (const { source, standing } of best) {
    const isParsed = parsed + source.size <= PARSED_BYTES;
    if (isParsed) parsed += source.size;
    candidates.push(await candidatesIn({ source, standing, isParsed }, { query, ranking, worth, match }));
  }
  return { candidates, worth };
}

async function entryOf(source: Source, match?: RegExp): Promise<Entry & { error?: string }> {
  const { file, texts } = await readTexts(source);
  const { label, error, ...progress } = file;
  if (!texts) return { progress };
  const isGenerated = looksGenerated(label, texts[0]?.lines ?? []);
  const cut = await cutTexts(texts, (text) => roughDefinitions(label, text), match);
  return { progress, error, isGenerated, profile: profileOf(cut, match) };
}
