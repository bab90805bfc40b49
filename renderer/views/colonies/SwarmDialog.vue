<script setup lang="ts">
import { computed, reactive } from 'vue';
import type { SwarmKind } from '../../../electron/contract/colony.ts';
import { run } from '../../api/run.ts';
import { go } from '../../state/route.ts';
import FormField from '../../ui/FormField.vue';
import ModalDialog from '../../ui/ModalDialog.vue';
import PathField from '../../ui/PathField.vue';

/** `path` and `text` label the fields that it has. */
const JOBS: Record<SwarmKind, { title: string; about: string; path?: string; text?: string }> = {
  review: {
    title: 'Review code',
    about: 'Four members look for security flaws, wasted time, poor style and what to restructure.',
    path: 'File or folder',
  },
  question: {
    title: 'Look into a question',
    about: 'Four members read the files, each from its own side, and a fifth sums up.',
    path: 'File or folder',
    text: 'Question',
  },
  survey: {
    title: 'Survey a project',
    about: 'Members measure a folder and read its main files, to say what it is.',
    path: 'Folder',
  },
  document: {
    title: 'Write a long document',
    about: 'One member plans it, and others write its sections side by side.',
    path: 'New file',
    text: 'What it should say',
  },
  prompts: {
    title: 'Answer many prompts',
    about: 'Members answer short prompts side by side.',
    text: 'Prompts, one a line',
  },
};

/** A `colony` that exists already can only be given prompts. */
const { colony } = defineProps<{ colony?: string }>();
const form = reactive({ kind: (colony ? 'prompts' : 'review') as SwarmKind, path: '', text: '' });
const job = computed(() => JOBS[form.kind]);

async function start(): Promise<void> {
  const { id } = await run('colonies.start', { ...form, path: form.path.trim(), colony });
  go(`tasks/${id}`);
}
</script>

<template>
  <ModalDialog
    title="Start a swarm"
    description="Several models share one job. It is listed under Tasks."
    :confirm="{ text: 'Start', action: start }"
  >
    <FormField v-if="!colony" label="Job" :hint="job.about">
      <select v-model="form.kind" class="field">
        <option v-for="({ title }, kind) in JOBS" :key="kind" :value="kind">{{ title }}</option>
      </select>
    </FormField>
    <PathField
      v-if="job.path"
      v-model="form.path"
      :label="job.path"
      :name="form.kind === 'document' ? 'document.md' : undefined"
    />
    <FormField v-if="job.text" :label="job.text">
      <textarea v-model="form.text" class="field h-20 resize-none py-1.5" required />
    </FormField>
  </ModalDialog>
</template>
