<script setup lang="ts">
import {
  DialogClose,
  DialogContent,
  DialogDescription,
  DialogOverlay,
  DialogPortal,
  DialogRoot,
  DialogTitle,
} from 'reka-ui';
import { onScopeDispose, ref } from 'vue';
import { LoaderCircle } from '@lucide/vue';
import type { Plain } from '../../electron/contract/plain.ts';
import { failureOf } from '../api/failure.ts';
import { complain, openDialogs } from '../state/toasts.ts';
import { STAY_OPEN } from './dialog.ts';
import FailureNotice from './FailureNotice.vue';
import ToastList from './ToastList.vue';

/** Open for as long as it is rendered. When `confirm` fails it stays open, with the reason and all that was typed. */
const { confirm } = defineProps<{
  title: string;
  description: string;
  wide?: boolean;
  confirm?: { text: string; action: () => Promise<unknown>; danger?: boolean };
}>();
const emit = defineEmits<{ close: [] }>();
const busy = ref(false);
const problem = ref<Plain>();
let closed = false;
openDialogs.value++;
onScopeDispose(() => {
  closed = true;
  openDialogs.value--;
});

/** The button may by then agree to something that has only just been shown. */
function ignoreSecondClick(event: MouseEvent): void {
  if (event.detail > 1) event.preventDefault();
}

async function submit(): Promise<void> {
  if (!confirm || busy.value) return;
  busy.value = true;
  problem.value = undefined;
  const outcome = await confirm.action().catch((error: unknown) => (problem.value = failureOf(error)));
  busy.value = false;
  if (!problem.value && outcome !== STAY_OPEN) emit('close');
  else if (problem.value && closed) complain(problem.value);
}
</script>

<template>
  <DialogRoot open @update:open="emit('close')">
    <DialogPortal>
      <DialogOverlay class="bg-veil fixed inset-0 z-10" />
      <DialogContent
        class="card fixed top-1/2 left-1/2 z-10 @container -translate-1/2 shadow-2xl outline-none"
        :class="wide ? 'w-[min(56rem,92vw)]' : 'w-[min(34rem,92vw)]'"
        @pointer-down-outside="confirm && $event.preventDefault()"
      >
        <form class="flex max-h-[90vh] flex-col gap-3 p-5" @submit.prevent="submit">
          <div>
            <DialogTitle class="text-base font-semibold">{{ title }}</DialogTitle>
            <DialogDescription class="text-soft mt-1">{{ description }}</DialogDescription>
          </div>
          <div v-if="$slots.default" class="-m-1 min-h-0 space-y-3 overflow-y-auto p-1"><slot /></div>
          <slot name="outcome" />
          <FailureNotice v-if="problem" :failure="problem" />
          <ToastList in-dialog />
          <div class="mt-1 flex flex-wrap items-center justify-end gap-2">
            <slot name="actions" />
            <DialogClose class="button">{{ confirm ? 'Cancel' : 'Close' }}</DialogClose>
            <button
              v-if="confirm"
              class="button"
              :class="confirm.danger ? 'button-danger' : 'button-primary'"
              :aria-busy="busy"
              @click="ignoreSecondClick"
            >
              <LoaderCircle v-if="busy" class="animate-spin" />{{ confirm.text }}
            </button>
          </div>
        </form>
      </DialogContent>
    </DialogPortal>
  </DialogRoot>
</template>
