<script setup lang="ts">
import { computed, reactive } from 'vue';
import { wordsOf } from '../../../electron/contract/command-line.ts';
import { looksLikeUrl } from '../../../electron/contract/tool-server.ts';
import { run } from '../../api/run.ts';
import ModalDialog from '../../ui/ModalDialog.vue';

const { taken } = defineProps<{ taken: string[] }>();
const form = reactive({ name: '', target: '', values: '' });
const isUrl = computed(() => looksLikeUrl(form.target));
const example = computed(() => (isUrl.value ? 'Authorization: Bearer KEY' : 'NAME=value'));

function pairOf(line: string): [string, string] {
  const [, name, value = ''] = /^([\w.-]+)\s*[:=]\s*(.*)$/.exec(line) ?? [];
  if (!name) throw new Error(`Write each line like ${example.value}`);
  return [name, value.replace(/^(["'])(.*)\1$/, '$2')];
}

async function add(): Promise<void> {
  const name = form.name.trim();
  // servers.add would replace it, keys and all.
  if (taken.includes(name))
    throw new Error(`There is already a server named ${name}. Choose another name, or remove that one first.`);
  const lines = form.values.split('\n').map((line) => line.trim().replace(/^export /, ''));
  const values = Object.fromEntries(lines.filter((line) => line && !line.startsWith('#')).map(pairOf));
  if (isUrl.value) await run('servers.add', { name, url: form.target.trim(), headers: values });
  else {
    const [command, ...args] = wordsOf(form.target);
    await run('servers.add', { name, command, args, env: values });
  }
}
</script>

<template>
  <ModalDialog
    title="Add a tool server"
    description="It runs with your rights, and agents can call each of its tools without asking."
    :confirm="{ text: 'Add', action: add }"
  >
    <div class="flex flex-col gap-3 *:flex *:flex-col *:gap-1">
      <label
        >Name<input v-model="form.name" class="field" required maxlength="64" placeholder="notes" spellcheck="false"
      /></label>
      <label
        >Command or URL<input
          v-model="form.target"
          class="field font-mono"
          required
          placeholder="npx -y @modelcontextprotocol/server-memory"
          spellcheck="false"
      /></label>
      <label
        >{{ isUrl ? 'Headers' : 'Variables' }}, one a line<textarea
          v-model="form.values"
          class="field h-20 resize-none py-1.5 font-mono"
          :placeholder="example"
          autocomplete="off"
          spellcheck="false"
        />
      </label>
    </div>
  </ModalDialog>
</template>
