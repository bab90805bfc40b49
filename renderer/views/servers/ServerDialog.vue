<script setup lang="ts">
import { computed, reactive } from 'vue';
import { wordsOf } from '../../../electron/contract/command-line.ts';
import type { Plain } from '../../../electron/contract/plain.ts';
import { plural } from '../../../electron/contract/text.ts';
import { HIDDEN, looksLikeUrl, targetOf, type ServerStatus } from '../../../electron/contract/tool-server.ts';
import { run } from '../../api/run.ts';
import FormField from '../../ui/FormField.vue';
import TestedDialog from '../../ui/TestedDialog.vue';

/** Edits `server`, or else adds one. */
const { server } = defineProps<{ server?: ServerStatus }>();
const form = reactive({
  name: server?.name ?? '',
  target: server ? targetOf(server) : '',
  values: [
    ...(server?.variableNames ?? []).map((name) => `${name}=${HIDDEN}`),
    ...(server?.headerNames ?? []).map((name) => `${name}: ${HIDDEN}`),
  ].join('\n'),
  folder: server?.cwd ?? '',
});
const isUrl = computed(() => looksLikeUrl(form.target));
const example = computed(() => (isUrl.value ? 'Authorization: Bearer KEY' : 'NAME=value'));
const hasKeys = computed(() => (form.target + form.values).includes(HIDDEN));

function pairOf(line: string): [string, string] {
  const [, name, value = ''] = /^([\w.-]+)\s*[:=]\s*(.*)$/.exec(line) ?? [];
  if (!name) throw new Error(`Write each line like ${example.value}`);
  return [name, value.replace(/^(["'])(.*)\1$/, '$2')];
}

async function put(onlyTest: boolean, signal?: AbortSignal): Promise<ServerStatus> {
  const lines = form.values.split('\n').map((line) => line.trim().replace(/^export /, ''));
  const values = Object.fromEntries(lines.filter((line) => line && !line.startsWith('#')).map(pairOf));
  const how = { name: form.name.trim(), isNew: !server, onlyTest };
  if (isUrl.value) return run('servers.put', { ...how, url: form.target.trim(), headers: values }, { signal });
  // Words that the user left alone are not taken apart again.
  const isAsItWas = server && form.target === targetOf(server);
  const [command, ...args] = isAsItWas ? [server.command!, ...(server.args ?? [])] : wordsOf(form.target);
  return run('servers.put', { ...how, command, args, env: values, cwd: form.folder.trim() || undefined }, { signal });
}

async function test(signal: AbortSignal): Promise<string | Plain> {
  const { failure, tools = [], withheld = [] } = await put(true, signal);
  return failure ?? `It starts, and has ${plural(tools.length + withheld.length, 'tool')}.`;
}
</script>

<template>
  <TestedDialog
    :title="server ? `Edit ${server.name}` : 'Add a tool server'"
    :description="
      hasKeys
        ? `Leave ${HIDDEN} as it is to keep the key that it stands for.`
        : 'It runs with your rights. Agents ask you before they use a tool that changes things.'
    "
    :verb="server ? 'Save' : 'Add'"
    :form
    :test
    :save="() => put(false)"
  >
    <div class="grid gap-3 @sm:grid-cols-3">
      <FormField v-if="!server" label="Name">
        <input v-model="form.name" class="field" required maxlength="64" placeholder="notes" spellcheck="false" />
      </FormField>
      <FormField label="Command or URL" :class="server ? '@sm:col-span-3' : '@sm:col-span-2'">
        <input
          v-model="form.target"
          class="field font-mono text-xs"
          required
          placeholder="npx -y @modelcontextprotocol/server-memory"
          spellcheck="false"
        />
      </FormField>
    </div>
    <FormField :label="`${isUrl ? 'Headers' : 'Variables'}, one a line`">
      <textarea
        v-model="form.values"
        class="field h-14 resize-none py-1.5 font-mono text-xs"
        :placeholder="example"
        autocomplete="off"
        spellcheck="false"
      />
    </FormField>
    <FormField v-if="!isUrl" label="Folder to run in">
      <input v-model="form.folder" class="field" placeholder="Your home folder" spellcheck="false" />
    </FormField>
  </TestedDialog>
</template>
