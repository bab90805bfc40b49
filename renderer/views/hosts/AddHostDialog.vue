<script setup lang="ts">
import { reactive } from 'vue';
import { run } from '../../api/run.ts';
import { useStatus } from '../../state/daemon.ts';
import ModalDialog from '../../ui/ModalDialog.vue';

const { name = '', url = '' } = defineProps<{ name?: string; url?: string }>();
const status = useStatus();
const form = reactive({ name, url, apiKey: '', slots: '', context: '' });

async function add(): Promise<void> {
  const name = form.name.trim();
  // hosts.add would replace it, key and all.
  if (status.value?.hosts.some((host) => host.name === name)) {
    throw new Error(`There is already a host named ${name}. Choose another name, or remove that one first.`);
  }
  await run('hosts.add', {
    name,
    url: form.url.trim(),
    apiKey: form.apiKey.trim() || undefined,
    slots: Number(form.slots) || undefined,
    context: Number(form.context) || undefined,
  });
}
</script>

<template>
  <ModalDialog
    title="Add a host"
    description="Ollama, llama-server, LM Studio, vLLM or any server with an OpenAI-style API. Prompts and files will be sent to it."
    :confirm="{ text: 'Add', action: add }"
  >
    <div class="grid grid-cols-3 gap-3 *:flex *:flex-col *:gap-1">
      <label
        >Name<input v-model="form.name" class="field" required maxlength="64" placeholder="desktop" spellcheck="false"
      /></label>
      <label class="col-span-2"
        >Address<input
          v-model="form.url"
          class="field"
          required
          placeholder="http://192.168.1.20:11434"
          spellcheck="false"
      /></label>
      <label
        >API key<input v-model="form.apiKey" class="field" type="password" autocomplete="off" placeholder="None"
      /></label>
      <label
        >Requests at once<input v-model="form.slots" class="field" type="number" min="1" placeholder="Ask the host"
      /></label>
      <label
        >Context in tokens<input
          v-model="form.context"
          class="field"
          type="number"
          min="256"
          placeholder="Ask the host"
      /></label>
    </div>
  </ModalDialog>
</template>
