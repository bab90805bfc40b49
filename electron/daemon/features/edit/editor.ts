import { HomeswarmError, messageOf } from '../../../contract/errors.ts';
import type { FileChange } from '../../../contract/task.ts';
import { formatCount, lettersOf } from '../../../contract/text.ts';
import { sha256 } from '../../../platform/ids.ts';
import { runJob } from '../../../platform/workers/run-job.ts';
import { isOwnFault, mapBatch } from '../../inference/parts/map.ts';
import type { ActiveTask } from '../../tasks/active-task.ts';
import type { StagedEdit } from '../../tasks/writing/write-edits.ts';
import { plainText } from '../../workspace/reading/formats.ts';
import { isData, languageOf } from '../../workspace/syntax/language.ts';
import { Draft } from './draft.ts';
import { matchesIn } from './matches.ts';
import { keepMeant } from './meant.ts';
import { hiding, type Ask } from './model.ts';
import type { Plan } from './plan/combine.ts';
import { describeStep } from './plan/describe.ts';
import { asksToRemoveImports, hasCondition } from './plan/forms.ts';
import { addsImport } from './plan/given.ts';
import { isIn, namesToLookUp } from './plan/named.ts';
import { planOf } from './plan/plan.ts';
import { restated } from './plan/restate.ts';
import { sparedFiles } from './plan/spared.ts';
import type { Step } from './plan/step.ts';
import type { Proved } from './prove-job.ts';
import { decideAll, isFreeCode, onlyAddsLines, type Decision } from './replies/decide.ts';
import { hasTerm } from './sites/file.ts';
import { namesBroughtBy } from './sites/imports.ts';
import { definedIn, locate, sitesIn, type Located } from './sites/locate.ts';

export interface Job {
  instruction: string;
  match?: string;
  only?: 'comments';
  mustNotRemain?: string;
  /** The caller's own plan. */
  steps?: Step[];
}

export interface Edit extends StagedEdit {
  draft: Draft;
  proved: Proved;
}

/** Makes the changes that an instruction asks for in memory, at the sites that code finds. Writes nothing. */
export class Editor {
  steps: Located[] = [];
  plan: Plan = { steps: [] };
  /** The condition that the model alone has judged at the sites. */
  guessed?: string;
  #hasDroppedSwaps = false;

  constructor(
    private readonly task: ActiveTask,
    private readonly job: Job,
    private readonly ask: Ask,
    private readonly slots: number,
  ) {}

  /** A file that fails says so in its draft, and the others go on. */
  async edit(drafts: Draft[]): Promise<Edit[]> {
    await this.#match(drafts, this.job.match);
    const readable = drafts.filter(({ failure, matched }) => !failure && matched?.length !== 0);
    if (readable.length === 0) return [];
    await (this.job.steps ? this.#follow({ steps: this.job.steps }, readable) : this.#followInstruction(readable));
    const edits = await Promise.all(readable.map((draft) => this.#provedOrRedone(draft)));
    // The result says how the instruction was understood in the end.
    if (this.#hasDroppedSwaps) this.steps = this.#withoutGuessedSwaps();
    return edits.filter((edit) => edit !== undefined);
  }

  async #followInstruction(readable: Draft[]): Promise<void> {
    const { instruction, only } = this.job;
    this.task.report('Working out what to change');
    const commands = await restated(this.ask, instruction);
    const spared = sparedFiles(
      commands,
      readable.map(({ target }) => target.label),
    );
    const candidates = readable.filter(({ target }) => !spared.includes(target.label));
    const ground = {
      instruction,
      texts: candidates.map(({ text }) => text),
      defined: await definedIn(candidates, namesToLookUp(commands, instruction), this.task.signal),
      onlyComments: Boolean(only),
      takesTypes: candidates.some(({ target }) => /^(python|typescript)$/.test(languageOf(target.label))),
      areData: candidates.every(({ target }) => isData(languageOf(target.label))),
    };
    await this.#follow(await planOf(this.ask, commands, ground), candidates);
    if (this.job.match === undefined) this.guessed ??= this.plan.guess;
    if (mayBeReplacement(this.steps, ground.texts)) {
      const other = await planOf(
        this.ask,
        commands.filter(({ kind }) => kind === 'keep'),
        ground,
      );
      // A rename that is left to a model at each site goes wrong.
      const isLoose = other.steps.some((step) => step.kind === 'change' && step.swaps.length === 0);
      const { unread, dropsImports } = this.plan;
      if (!isLoose || this.plan.steps[0]!.kind !== 'rename')
        await this.#follow({ ...other, unread, dropsImports }, candidates);
    }
  }

  /** Edits the original anew, knowing how the last edit failed the check. */
  async redo({ draft, change }: Edit, failure: string): Promise<Edit | undefined> {
    if (draft.modelSites === 0) return undefined;
    return this.#prove(await this.#anew(draft, lessonOf(change, failure)));
  }

  async #follow(plan: Plan, drafts: Draft[]): Promise<void> {
    [this.plan, this.steps] = [plan, []];
    for (const step of plan.steps) {
      const sound = await this.#draftsFor(step, drafts);
      const { located, found } = await locate(step, sound, Boolean(this.job.only), this.task.signal);
      this.steps.push(located);
      // The other steps may count on one that the caller has aimed at these lines.
      for (const { notes, matched = [] } of step.match && located.count === 0 ? sound : [])
        notes.push(...matched.map(({ from }) => ({ at: from, why: 'a step matches here, and found nothing to do' })));
      if (step.kind === 'change' && !narrows(this.job.match, step.find)) this.guessed ??= step.condition;
      await this.#change(located, found);
    }
  }

  /** Those that a step of the plan is about, with the lines that its pattern matches. */
  async #draftsFor(step: Step, drafts: Draft[]): Promise<Draft[]> {
    const sound = drafts.filter(({ failure }) => !failure);
    // An import goes for the sake of the other changes, so not where none was made.
    const isTidying =
      step.kind === 'remove' && step !== this.plan.steps[0] && step.targets.every(({ what }) => what === 'import');
    if (!step.isGiven) return sound.filter(({ sites }) => !isTidying || sites > 0);
    await this.#match(sound, step.match ?? this.job.match);
    // Beside other steps, an import is for the files in which they have changed a line with one of its names.
    if (addsImport(step) && !step.match && !this.plan.steps.every(addsImport))
      return sound.filter(({ original, text }) =>
        namesBroughtBy(step.text).some(
          (name) => hasTerm(text, name) && linesWith(text, name) !== linesWith(original, name),
        ),
      );
    return sound.filter(({ matched }) => matched?.length !== 0);
  }

  async #match(drafts: Draft[], pattern?: string): Promise<void> {
    const matches = pattern === undefined ? [] : await matchesIn('match', pattern, drafts);
    drafts.forEach((draft, at) => (draft.matched = matches[at]));
  }

  async #change(
    { step, choose }: Pick<Located, 'step' | 'choose'>,
    found: Awaited<ReturnType<typeof sitesIn>>,
  ): Promise<void> {
    const { instruction } = this.job;
    const decisions = new Map<Draft, Decision[]>();
    for (const [draft, { sites, secrets }] of found) {
      draft.hasSecrets ||= secrets.length > 0;
      const asking = {
        ask: hiding(secrets, this.ask),
        instruction,
        language: languageOf(draft.target.label),
        lesson: draft.lesson,
        meansAll: meansAll(this.job) || step.match !== undefined,
        mustNotRemain: this.job.mustNotRemain,
      };
      decisions.set(
        draft,
        sites.flatMap(choose).map((site) => ({ site, asking })),
      );
    }
    if (
      step.kind === 'remove' &&
      step.if &&
      !narrows(
        this.job.match,
        step.targets.map(({ find }) => find),
      )
    ) {
      const secrets = [...found.values()].flatMap((each) => each.secrets);
      if (await keepMeant(decisions, this.job, hiding(secrets, this.ask), Boolean(step.isDescribed)))
        this.guessed ??= step.if;
    }
    await this.#decide([...decisions.values()].flat(), step);
    for (const [draft, own] of decisions) {
      const splices = own.flatMap((decision) => decision.splices ?? []);
      // What an earlier step left, this one may have dealt with.
      draft.notes = draft.notes.filter(({ at }) => !splices.some(({ from, to }) => from <= at && at < to));
      for (const { site, left, hasFailed, splices, byModel } of own) {
        if (site.kind === 'left' && site.stopsFile) draft.failure = site.why;
        else if (left) draft.notes.push({ at: (site.about ?? site).from, why: left, hasFailed });
        if (site.kind === 'decided' && site.isAssumed) draft.assumedSites++;
        if (splices?.length)
          [draft.sites, draft.modelSites] = [draft.sites + 1, draft.modelSites + Number(Boolean(byModel))];
      }
      draft.hasFreeCode ||= own.some(isFreeCode);
      if (!step.isGiven && !this.job.match && own.some(onlyAddsLines)) this.guessed ??= describeStep(step, false);
      draft.splice(splices);
    }
  }

  #decide(all: Decision[], step: Step): Promise<void> {
    const done = new Set<Decision['site']>();
    return decideAll(
      all,
      step,
      (decisions, work) =>
        mapBatch(this.task, decisions, 2 * this.slots, async (decision) => {
          this.task.signal.throwIfAborted();
          await work(decision);
          done.add(decision.site);
          if (decision.site.kind !== 'decided' || decision.byModel)
            this.task.report(`Edited ${formatCount(done.size)} of ${formatCount(all.length)} places`);
        }),
      async () =>
        meansAll(this.job) || step.match !== undefined || !(await hasCondition(this.ask, this.job.instruction)),
    );
  }

  async #anew({ target, original }: Draft, lesson?: string, steps = this.steps): Promise<Draft> {
    const draft = Object.assign(new Draft(target, original), { lesson });
    await this.#match([draft], this.job.match);
    for (const located of steps) {
      const own = await this.#draftsFor(located.step, [draft]);
      await this.#change(located, await sitesIn(located.step, own, this.task.signal));
    }
    return draft;
  }

  /** What the model wrote gets a second try, with the reason. So does a swap that was only read into the instruction. */
  async #provedOrRedone(draft: Draft): Promise<Edit | undefined> {
    const hadFailed = draft.failure !== undefined;
    const edit = await this.#prove(draft);
    if (edit || hadFailed || !draft.failure) return edit;
    const steps = this.#withoutGuessedSwaps();
    const wasGuessed = steps.some((located, at) => located !== this.steps[at]);
    if (draft.modelSites === 0 && !wasGuessed) return undefined;
    const lesson = wasGuessed ? undefined : `An earlier try was refused because ${draft.failure}.`;
    const second = await this.#prove(await this.#anew(draft, lesson, steps));
    this.#hasDroppedSwaps ||= wasGuessed && second !== undefined;
    return second && { ...second, draft: Object.assign(draft, second.draft, { failure: undefined }) };
  }

  #withoutGuessedSwaps(): Located[] {
    return this.steps.map((located) => withoutGuessedSwaps(located, this.job.instruction));
  }

  /** An import that the edit has left unused goes too, if the instruction says so. */
  async #prove(draft: Draft): Promise<Edit | undefined> {
    const edit = await this.#proveAsItIs(draft);
    const targets = edit?.proved.unusedImports.map((find) => ({ what: 'import' as const, find })) ?? [];
    if (targets.length === 0 || this.job.steps) return edit;
    if (!this.plan.dropsImports && !(await asksToRemoveImports(this.ask, this.job.instruction))) return edit;
    const step = { kind: 'remove' as const, targets, in: [], if: '' };
    draft.matched = undefined;
    await this.#change(
      { step, choose: (site) => (site.kind === 'decided' ? [site] : []) },
      await sitesIn(step, [draft], this.task.signal),
    );
    return this.#proveAsItIs(draft);
  }

  async #proveAsItIs(draft: Draft): Promise<Edit | undefined> {
    const { original, content, target } = draft;
    if (draft.failure || content === original) return undefined;
    const { label, path } = target;
    const request = {
      label,
      original,
      content,
      instruction: [this.job.instruction, `\`${this.plan.neededImport ?? ''}\``, ...spelledIn(this.job.steps)].join(
        '\n',
      ),
      onlyComments: Boolean(this.job.only),
      mayImport: !target.lines,
    };
    try {
      const proved = await runJob('prove', request, {
        seconds: 60,
        doing: `Checking the edit of ${label}`,
        remedy: 'Edit it yourself.',
      });
      if ('refusal' in proved) throw new HomeswarmError('bad_reply', proved.refusal);
      for (const splices of proved.mends) draft.splice(splices);
      return { path, label, draft, proved, content: draft.content, change: proved.change, baseHash: sha256(original) };
    } catch (error) {
      if (!isOwnFault(error)) throw error;
      draft.failure = messageOf(error);
      return undefined;
    }
  }
}

const linesWith = (text: string, name: string): string =>
  plainText(text)
    .split('\n')
    .filter((line) => line.includes(name) && hasTerm(line, name))
    .join('\n');

/** A pattern that is only the old text does not say where a condition holds. */
const narrows = (match: string | undefined, terms: string[]): boolean =>
  match !== undefined &&
  !terms.some(
    (term) => term !== '' && lettersOf(term) === lettersOf(match.replaceAll('\\b', '')) && !/[[*+?]/.test(match),
  );

/** The code that the caller's steps exchange counts as part of the instruction. */
const spelledIn = (steps: Step[] = []): string[] =>
  steps.flatMap((step) =>
    step.kind === 'replace'
      ? [step.find, step.to]
      : step.kind === 'rename'
        ? step.names.flatMap(Object.values<string>)
        : [],
  );

const meansAll = ({ match, mustNotRemain }: Job): boolean => match !== undefined || mustNotRemain !== undefined;

/** What is to be added, such as an argument or a prefix, may belong inside a line. And not all that gets another name is a name. */
function mayBeReplacement([first, other]: Located[], texts: string[]): boolean {
  if (!first || other || first.count > 0) return false;
  const { step } = first;
  if (step.kind === 'rename') return step.names.length === 0;
  return step.kind === 'insert' && /^(before|after|body)$/.test(step.where) && !isIn(texts, step.text);
}

/** "Make each function a const" names two words of the code, and does not ask to put one for the other. */
function withoutGuessedSwaps(located: Located, instruction: string): Located {
  const { step } = located;
  const isGuessed = (text: string): boolean => /^[a-z]+$/.test(text) && !instruction.includes(`\`${text}\``);
  return step.kind === 'change' &&
    step.isPlain &&
    step.swaps.every((swap) => isGuessed(swap.old) && isGuessed(swap.new))
    ? { ...located, step: { ...step, swaps: [], isPlain: false } }
    : located;
}

function lessonOf({ diff }: FileChange, failure: string): string {
  const changed = diff
    .split('\n')
    .slice(2)
    .filter((line) => /^[+-]/.test(line))
    .join('\n');
  return `An earlier try made this change:\n${changed.slice(0, 1000)}\nIt made a check fail:\n${failure}\nAvoid that.`;
}
