<script setup lang="ts">
import { ArrowDown, ArrowUp, ChevronLeft, ChevronRight, Download, TriangleAlert } from '@lucide/vue';
import { computed, ref, watch } from 'vue';
import type { ShownRecord } from '../../../electron/contract/findings.ts';
import { placeOf } from '../../../electron/contract/task.ts';
import { clip, formatCount } from '../../../electron/contract/text.ts';
import { useLive } from '../../api/live.ts';
import { run } from '../../api/run.ts';
import ActionButton from '../../ui/ActionButton.vue';
import NoticeBox from '../../ui/NoticeBox.vue';
import PageSection from '../../ui/PageSection.vue';
import WhenLoaded from '../../ui/WhenLoaded.vue';
import FileDialog from './FileDialog.vue';
import { saveFile } from './save-file.ts';

const PAGE = 50;
const CELL_CHARACTERS = 400;

const { id } = defineProps<{ id: string }>();
const offset = ref(0);
const sort = ref<{ column: string; isDescending: boolean }>();
const page = useLive(() => run('tasks.records', { id, offset: offset.value, limit: PAGE, sort: sort.value }));
watch([offset, sort], page.reload);
const paths = computed(() => new Map(page.value?.paths));
const hasSources = computed(() => page.value?.records.some(({ source }) => source));
const viewed = ref<{ path: string; label: string; line: number }>();

/** Up, down, and then as in the files again. */
function sortBy(column: string): void {
  const isSame = sort.value?.column === column;
  sort.value = isSame && sort.value!.isDescending ? undefined : { column, isDescending: isSame };
  offset.value = 0;
}

const orderOf = (column: string): 'ascending' | 'descending' | undefined =>
  sort.value?.column !== column ? undefined : sort.value.isDescending ? 'descending' : 'ascending';

function textOf(value: unknown): string {
  if (typeof value === 'boolean') return value ? 'Yes' : 'No';
  if (Array.isArray(value)) return value.map(textOf).join(', ');
  return typeof value === 'string' ? value : value === null || value === undefined ? '' : JSON.stringify(value);
}

function doubtAbout({ unchecked, conflicts }: ShownRecord, column: string): string | undefined {
  if (unchecked?.includes(column)) return 'Not in the file word for word';
  return conflicts?.includes(column) ? 'The parts of the file disagreed' : undefined;
}

const sourceText = ({ label, line, place }: NonNullable<ShownRecord['source']>): string =>
  line ? placeOf({ path: label, line, place }) : label;

const save = async (format: 'csv' | 'json'): Promise<void> =>
  saveFile(`records.${format}`, await run('tasks.recordsAs', { id, format }));
</script>

<template>
  <PageSection title="Records">
    <template v-if="page.value && page.value.kept === page.value.count" #actions>
      <div class="small-buttons flex gap-2">
        <ActionButton :icon="Download" :action="() => save('csv')">Save as CSV</ActionButton>
        <ActionButton :icon="Download" :action="() => save('json')">Save as JSON</ActionButton>
      </div>
    </template>
    <WhenLoaded v-slot="{ value }" :live="page">
      <NoticeBox
        v-if="value.kept < value.count"
        :text="`The first ${formatCount(value.kept)} of ${formatCount(value.count)} were kept. Run it again here to see and save them all.`"
      />
      <div tabindex="0" role="group" aria-label="Table" class="relative overflow-x-auto rounded-lg border text-xs">
        <table class="w-full text-left wrap-break-word">
          <thead class="bg-well">
            <tr>
              <th v-for="column in value.columns" :key="column" scope="col" :aria-sort="orderOf(column)">
                <button
                  class="flex w-full items-center gap-1 px-3 py-2 text-left font-semibold -outline-offset-2"
                  @click="sortBy(column)"
                >
                  {{ clip(column, 80) || 'Unnamed' }}
                  <component
                    :is="sort?.isDescending ? ArrowDown : ArrowUp"
                    class="size-3"
                    :class="{ invisible: !orderOf(column) }"
                  />
                </button>
              </th>
              <th v-if="hasSources" scope="col" class="px-3 font-semibold">Source</th>
            </tr>
          </thead>
          <tbody>
            <tr v-for="(record, index) in value.records" :key="index" class="border-t align-top">
              <td
                v-for="column in value.columns"
                :key="column"
                class="max-w-md px-3 py-1.5 whitespace-pre-wrap tabular-nums"
                :class="{ 'bg-accent-wash': doubtAbout(record, column) }"
                :title="doubtAbout(record, column)"
              >
                <span>{{
                  clip(textOf(Object.hasOwn(record.fields, column) ? record.fields[column] : ''), CELL_CHARACTERS)
                }}</span>
                <TriangleAlert
                  v-if="doubtAbout(record, column)"
                  role="img"
                  :aria-label="doubtAbout(record, column)"
                  class="text-accent ml-1.5 inline size-3"
                />
              </td>
              <td v-if="hasSources" class="max-w-64 px-3 py-1.5">
                <button
                  v-if="record.source && paths.has(record.source.label)"
                  class="link max-w-full text-left"
                  @click="
                    viewed = {
                      path: paths.get(record.source.label)!,
                      label: record.source.label,
                      line: record.source.line ?? 1,
                    }
                  "
                >
                  {{ sourceText(record.source) }}
                </button>
                <span v-else-if="record.source" class="text-soft">{{ sourceText(record.source) }}</span>
              </td>
            </tr>
          </tbody>
        </table>
      </div>
      <div v-if="value.kept > PAGE" class="small-buttons hint flex items-center justify-end gap-2 tabular-nums">
        {{ formatCount(value.offset + 1) }} to {{ formatCount(value.offset + value.records.length) }} of
        {{ formatCount(value.kept) }}
        <button class="button" aria-label="Earlier records" :disabled="offset === 0" @click="offset -= PAGE">
          <ChevronLeft />
        </button>
        <button
          class="button"
          aria-label="Later records"
          :disabled="offset + PAGE >= value.kept"
          @click="offset += PAGE"
        >
          <ChevronRight />
        </button>
      </div>
    </WhenLoaded>
    <FileDialog v-if="viewed" v-bind="viewed" @close="viewed = undefined" />
  </PageSection>
</template>
