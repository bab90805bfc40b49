<script setup lang="ts">
import { reactive } from 'vue';
import { HomeswarmError } from '../../../electron/contract/errors.ts';
import type { HostStatus } from '../../../electron/contract/host.ts';
import type { Plain } from '../../../electron/contract/plain.ts';
import { run } from '../../api/run.ts';
import { COUNT, readAmount, TOKENS, type Unit } from '../../ui/amounts.ts';
import FormField from '../../ui/FormField.vue';
import TestedDialog from '../../ui/TestedDialog.vue';
import { kindName, someOf } from './host-text.ts';

/** Edits `host`, or else adds one, starting from `name` and `url`. */
const { host, name = '', url = '' } = defineProps<{ host?: HostStatus; name?: string; url?: string }>();
const form = reactive({
  name: host?.name ?? name,
  url: host?.url ?? url,
  apiKey: '',
  forgetsKey: false,
  slots: String(host?.limits.slots ?? ''),
  context: String(host?.limits.context ?? ''),
});

function limitOf(label: string, text: string, unit: Unit): number | undefined {
  const amount = text.trim() ? readAmount(text, unit) : undefined;
  if (Number.isNaN(amount)) throw new HomeswarmError('invalid', `${label} must be a number, such as ${unit.example}.`);
  return amount;
}

async function put(onlyTest: boolean, signal?: AbortSignal): Promise<HostStatus> {
  const given = {
    name: form.name.trim(),
    url: form.url.trim(),
    apiKey: form.apiKey.trim() || (form.forgetsKey ? '' : undefined),
    slots: limitOf('Requests at once', form.slots, COUNT),
    context: limitOf('The context', form.context, TOKENS),
  };
  return run('hosts.put', { ...given, isNew: !host, onlyTest }, { signal });
}

async function test(signal: AbortSignal): Promise<string | Plain> {
  const { failure, kind, models } = await put(true, signal);
  const names = someOf((models ?? []).map((model) => model.name));
  return failure ?? `It answers, as ${kindName(kind!)}, and has ${names || 'no models yet'}.`;
}
</script>

<template>
  <TestedDialog
    :title="host ? `Edit ${host.name}` : 'Add a host'"
    :description="`${host ? '' : 'Ollama, llama-server, LM Studio, vLLM or any server with an OpenAI-style API. '}Prompts and files will be sent to it${host?.hasKey ? ', with its key' : ''}.`"
    :verb="host ? 'Save' : 'Add'"
    :form
    :test
    :save="() => put(false)"
  >
    <div class="grid gap-3 @sm:grid-cols-3">
      <FormField v-if="!host" label="Name">
        <input v-model="form.name" class="field" required maxlength="64" placeholder="desktop" spellcheck="false" />
      </FormField>
      <FormField label="Address" :class="host ? '@sm:col-span-3' : '@sm:col-span-2'">
        <input v-model="form.url" class="field" required placeholder="http://192.168.1.20:11434" spellcheck="false" />
      </FormField>
      <FormField label="API key">
        <input
          v-model="form.apiKey"
          class="field"
          type="password"
          autocomplete="off"
          :placeholder="host?.hasKey && !form.forgetsKey ? 'As it is' : 'None'"
        />
      </FormField>
      <FormField label="Requests at once">
        <input v-model="form.slots" class="field" inputmode="numeric" placeholder="Ask the host" />
      </FormField>
      <FormField label="Context in tokens">
        <input v-model="form.context" class="field" placeholder="Ask the host" spellcheck="false" />
      </FormField>
    </div>
    <label v-if="host?.hasKey" class="flex items-center gap-2">
      <input v-model="form.forgetsKey" type="checkbox" class="size-4" />Forget the stored key
    </label>
  </TestedDialog>
</template>
