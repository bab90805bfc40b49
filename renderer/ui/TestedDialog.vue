<script setup lang="ts">
import { CircleCheck, LoaderCircle } from '@lucide/vue';
import { onScopeDispose, ref, shallowRef, watch } from 'vue';
import type { Plain } from '../../electron/contract/plain.ts';
import { failureOf } from '../api/failure.ts';
import { STAY_OPEN } from './dialog.ts';
import FailureNotice from './FailureNotice.vue';
import ModalDialog from './ModalDialog.vue';

/**
 * A form for something that is tried before it is saved. `test` answers with what it found, or with why it does not
 * work, which the user may then save all the same. It throws when the form itself is wrong.
 */
const { form, test, save } = defineProps<{
  title: string;
  description: string;
  verb: string;
  form: object;
  test: (signal: AbortSignal) => Promise<string | Plain>;
  save: () => Promise<unknown>;
}>();
const found = ref<string>();
const failure = shallowRef<Plain>();
const isDoubted = ref(false);
const testing = ref(false);
let trial = new AbortController();

function forget(): void {
  trial.abort();
  found.value = failure.value = undefined;
  testing.value = isDoubted.value = false;
}
watch(() => form, forget, { deep: true });
onScopeDispose(() => trial.abort());

async function runTest(): Promise<void> {
  forget();
  const { signal } = (trial = new AbortController());
  testing.value = true;
  try {
    const outcome = await test(signal);
    if (typeof outcome === 'string') found.value = outcome;
    else [failure.value, isDoubted.value] = [outcome, true];
  } catch (error) {
    if (!signal.aborted) failure.value = failureOf(error);
  }
  if (!signal.aborted) testing.value = false;
}

function testNow({ target }: Event): void {
  if ((target as HTMLElement).closest('form')!.reportValidity()) void runTest();
}

async function testAndSave(): Promise<typeof STAY_OPEN | undefined> {
  if (!found.value && !isDoubted.value) {
    await runTest();
    if (!found.value) return STAY_OPEN;
  }
  await save();
  return undefined;
}
</script>

<template>
  <ModalDialog :title :description :confirm="{ text: isDoubted ? `${verb} anyway` : verb, action: testAndSave }">
    <slot />
    <template #outcome>
      <FailureNotice v-if="failure" :failure mended-here class="max-h-36 shrink-0 overflow-y-auto" />
      <p v-else-if="found" role="status" class="bg-good-wash flex gap-2.5 rounded-lg px-3 py-2.5">
        <CircleCheck class="text-good mt-0.5" />{{ found }}
      </p>
    </template>
    <template #actions>
      <button type="button" class="button mr-auto" :aria-busy="testing" @click="testNow">
        <LoaderCircle v-if="testing" class="animate-spin" />Test
      </button>
    </template>
  </ModalDialog>
</template>
