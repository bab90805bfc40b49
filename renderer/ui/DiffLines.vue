<script setup lang="ts">
import { UnfoldVertical } from '@lucide/vue';
import { computed, reactive, ref, shallowRef } from 'vue';
import { sum } from '../../electron/contract/sum.ts';
import { plural } from '../../electron/contract/text.ts';
import { useAttempts } from '../state/toasts.ts';
import { hunksOf, painted, sideBySide, type DiffLine, type Hunk } from './diff.ts';
import DiffCells from './DiffCells.vue';

const DRAWN_LINES = 300;
const UNFOLDED_LINES = 20;
/** What a diff shows around a change, unless the file ends sooner. */
const CONTEXT_LINES = 3;

/** `textOf` gives the file as the diff leaves it, so that the lines between its hunks can be unfolded. */
const { diff, path, isSplit, textOf } = defineProps<{
  diff: string;
  path: string;
  isSplit?: boolean;
  textOf?: () => Promise<string>;
}>();

const hunks = computed(() => hunksOf(diff));
const isNumbered = computed(() => hunks.value.some(({ lines: [first] }) => first?.before ?? first?.after));
const file = shallowRef<string[]>();
/** By the hunk that follows them: how many lines were unfolded at each end of a gap. */
const unfolded = reactive<Record<number, number>>({});
const limit = ref(DRAWN_LINES);
const attempt = useAttempts();

const endOf = (hunk: Hunk, side: 'before' | 'after'): number =>
  hunk[side] + hunk.lines.filter((line) => line[side] !== undefined).length;

/** The unchanged lines before a hunk or after the last: those unfolded at each end, and how many are still hidden. */
function gapAt(index: number): { top: DiffLine[]; bottom: DiffLine[]; hidden?: number } {
  const [last, next] = [hunks.value[index - 1], hunks.value[index]];
  const [from, shift] = last ? [endOf(last, 'after'), endOf(last, 'before') - endOf(last, 'after')] : [1, 0];
  const to = next?.after ?? (file.value && file.value.length + 1);
  if (to === undefined) {
    const mayGoOn = textOf && last?.lines.slice(-CONTEXT_LINES).every(({ kind }) => kind === 'same');
    return { top: [], bottom: [], hidden: mayGoOn ? undefined : 0 };
  }
  const range = (first: number, length: number): DiffLine[] =>
    Array.from({ length }, (_, at) => {
      const after = first + at;
      return { kind: 'same', text: file.value![after - 1]!, before: after + shift, after };
    });
  const size = Math.max(0, to - from);
  const top = last ? Math.min(size, unfolded[index] ?? 0) : 0;
  const bottom = next ? Math.min(size - top, unfolded[index] ?? 0) : 0;
  return { top: range(from, top), bottom: range(to - bottom, bottom), hidden: size - top - bottom };
}

const gaps = computed(() => Array.from({ length: hunks.value.length + 1 }, (_, index) => gapAt(index)));
const stretches = computed(() =>
  hunks.value.map(({ lines }, index) => [...gaps.value[index]!.bottom, ...lines, ...gaps.value[index + 1]!.top]),
);
const undrawn = computed(() => Math.max(0, sum(stretches.value.map(({ length }) => length)) - limit.value));

/** Each gap, and the rows that follow it. */
const sections = computed(() => {
  let room = limit.value;
  return gaps.value.flatMap(({ hidden }, index) => {
    const stretch = stretches.value[index] ?? [];
    if (room <= 0 && undrawn.value > 0) return [];
    const lines = painted(stretch.slice(0, room), path);
    room -= stretch.length;
    return { index, hidden, rows: isSplit ? sideBySide(lines) : lines.map((line) => [line]) };
  });
});
const columns = computed<('before' | 'after')[][]>(() => {
  if (!isNumbered.value) return isSplit ? [[], []] : [[]];
  return isSplit ? [['before'], ['after']] : [['before', 'after']];
});
const width = computed(() => sum(columns.value.map(({ length }) => length + 2)));
const numberWidth = computed(() => {
  const last = hunks.value.at(-1);
  const highest = last ? Math.max(endOf(last, 'before'), endOf(last, 'after'), file.value?.length ?? 0) : 0;
  return `${String(highest).length + 3}ch`;
});

async function unfold(index: number): Promise<void> {
  if (!file.value) {
    const lines = (await textOf!()).replace(/\r?\n$/, '').split(/\r?\n/);
    const fits = ({ after, text }: DiffLine): boolean => after === undefined || lines[after - 1] === text;
    if (!hunks.value.every((hunk) => hunk.lines.every(fits)))
      throw new Error('The file was changed again after this diff, so the rest of it cannot be shown here.');
    file.value = lines;
  }
  unfolded[index] = (unfolded[index] ?? 0) + UNFOLDED_LINES;
  limit.value += 2 * UNFOLDED_LINES;
}
</script>

<template>
  <div>
    <table class="lines table-fixed" :aria-label="`Changes to ${path}`">
      <colgroup>
        <template v-for="(numbers, at) in columns" :key="at">
          <col v-for="side in numbers" :key="side" :style="{ width: numberWidth }" />
          <col class="w-5" />
          <col />
        </template>
      </colgroup>
      <tbody v-for="{ index, hidden, rows } in sections" :key="index">
        <tr v-if="hidden !== 0" class="bg-well text-soft font-sans">
          <td :colspan="width">
            <button
              v-if="textOf"
              type="button"
              class="hover:text-ink flex w-full items-center gap-2 px-3 py-0.5 -outline-offset-2"
              @click="attempt(() => unfold(index))"
            >
              <UnfoldVertical class="size-3.5" />{{ hidden ? plural(hidden, 'unchanged line') : 'The lines below' }}
            </button>
            <p v-else class="px-3 py-0.5">{{ plural(hidden ?? 0, 'unchanged line') }}</p>
          </td>
        </tr>
        <tr v-for="(row, at) in rows" :key="at">
          <DiffCells v-for="(numbers, side) in columns" :key="side" :line="row[side]" :numbers />
        </tr>
      </tbody>
    </table>
    <button
      v-if="undrawn > 0"
      type="button"
      class="link w-full border-t px-3 py-1.5 text-left text-xs"
      @click="limit += 3 * DRAWN_LINES"
    >
      Show more ({{ plural(undrawn, 'line') }} left)
    </button>
  </div>
</template>
