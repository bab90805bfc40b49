import { run } from '../api/run.ts';
import { HomeswarmError } from '../contract/errors.ts';
import { agreeTo, detailsOf, type SetupDownload, type SetupPlan } from '../contract/setup.ts';
import { slowBuildRemedy } from '../contract/speed.ts';
import { formatBytes } from '../contract/text.ts';
import { printable, statusLine } from '../platform/terminal/output.ts';
import { confirm } from './confirm.ts';
import { withProgress } from './progress.ts';
import { thisShell } from './this-shell.ts';

/** Fetches a runtime and a model if this machine has none. It writes to stderr alone, since stdout is the answer's. */
export async function setUpIfNeeded(agreed: boolean): Promise<void> {
  const said = new Set<string>();
  const say = (text: string): void => {
    statusLine.clear();
    if (!said.has(text)) console.error(printable(text));
    said.add(text);
  };

  for (const tried = new Set<string | undefined>(); ;) {
    statusLine.show('Looking for a model that suits this machine');
    const plan = await run('setup.plan', thisShell()).finally(() => statusLine.clear());
    if (!plan.needed) return;
    if (plan.problem) throw new HomeswarmError('unavailable', plan.problem);
    const { model, refused, slowBuild } = plan;
    for (const { title, reason } of refused) say(`${title} is passed over. ${reason}`);
    say(describePlan(plan));
    if (slowBuild) say(`${slowBuild} ${slowBuildRemedy()}`);
    say('To use another machine instead, find it with `homeswarm hosts discover --scan`.');
    if (model?.weak) {
      say(`${model.title} is too weak for most real work, so --yes does not agree to it.`);
      await askToGoAhead(
        false,
        `To take it all the same, run \`homeswarm runtime install\` and \`homeswarm models pull ${model.name}\`.`,
      );
    } else if (!agreed) await askToGoAhead(true, 'Run it again with --yes to go ahead.');
    try {
      await withProgress(async (show) => {
        await run(
          'setup.run',
          { ...agreeTo(plan), ...thisShell() },
          { onUpdate: (update) => (update.type === 'note' ? say(update.message) : show(update)) },
        );
      });
      return say('To learn which jobs this model gets right, run `homeswarm calibrate` later.');
    } catch (error) {
      // The next plan proposes another model, or this one again if the hub has recovered.
      if (!(error instanceof HomeswarmError) || error.code !== 'refused' || tried.has(model?.name)) throw error;
      tried.add(model?.name);
      say(error.message);
    }
  }
}

function describePlan({ runtime, model }: SetupPlan): string {
  const line = ({ title, sizeBytes, source }: SetupDownload): string =>
    `  ${title}, ${sizeBytes === undefined ? 'size unknown' : formatBytes(sizeBytes)}, from ${source}`;
  return [
    'To answer on this machine, Homeswarm needs to download:',
    ...(runtime ? [line(runtime)] : []),
    ...(model ? [line(model), ...detailsOf(model).map((detail) => `    ${detail}`)] : []),
  ].join('\n');
}

const askToGoAhead = (byDefault: boolean, otherwise: string): Promise<void> =>
  confirm('Go ahead?', byDefault, 'Nothing was downloaded.', otherwise);
