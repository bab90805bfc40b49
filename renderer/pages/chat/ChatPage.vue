<script setup lang="ts">
import { LoaderCircle } from '@lucide/vue';
import { computed, ref } from 'vue';
import AppLogo from '../../ui/AppLogo.vue';
import ChoiceBar from '../../ui/ChoiceBar.vue';
import NoticeBox from '../../ui/NoticeBox.vue';
import TokenForm from '../TokenForm.vue';
import AnswerPart from './AnswerPart.vue';
import { ask, cancel, connect, exchanges, isAnswering, link, startOver, token } from './chat.ts';

const draft = ref('');
const mode = ref<'agent' | 'simple'>('agent');
const canSend = computed(() => link.value === 'open' && !isAnswering.value && draft.value.trim() !== '');

function send(): void {
  if (!canSend.value) return;
  ask(draft.value, mode.value);
  draft.value = '';
}

function stop({ detail: clicks }: MouseEvent): void {
  // It takes the place of Send, where the second half of a double click lands.
  if (clicks <= 1) cancel();
}

function onEnter(event: KeyboardEvent): void {
  // Enter also confirms a word in an input method.
  if (event.isComposing) return;
  event.preventDefault();
  send();
}

function signIn(entered: string): void {
  token.value = entered;
  connect();
}

connect();
</script>

<template>
  <main class="mx-auto flex h-dvh max-w-3xl flex-col gap-3 p-4">
    <header class="flex items-center gap-3">
      <AppLogo class="size-6" />
      <h1 class="flex-1 text-base font-semibold">Homeswarm chat</h1>
      <button v-if="exchanges.length > 0" type="button" class="button" @click="startOver">New chat</button>
    </header>
    <TokenForm
      v-if="link === 'locked'"
      label="Token"
      hint="Whoever started this server chose it."
      :was-wrong="token !== ''"
      @enter="signIn"
    />
    <template v-else>
      <!-- A reversed column stays at its end as it grows, unless the reader has scrolled away. -->
      <div
        role="log"
        aria-label="Conversation"
        tabindex="0"
        :aria-busy="isAnswering"
        class="flex min-h-0 flex-1 flex-col-reverse overflow-y-auto"
      >
        <p v-if="exchanges.length === 0" class="text-soft m-auto">
          Ask something. The answer appears as it is written.
        </p>
        <div v-else class="mb-auto flex flex-col gap-6 py-2">
          <article v-for="({ prompt, parts, isOpen }, index) in exchanges" :key="index" class="flex flex-col gap-2.5">
            <p class="bg-well max-w-5/6 self-end rounded-xl px-3 py-2 whitespace-pre-wrap">{{ prompt }}</p>
            <AnswerPart v-for="(part, place) in parts" :key="place" :part :is-open />
            <LoaderCircle v-if="isOpen" class="text-soft animate-spin" />
          </article>
        </div>
      </div>
      <NoticeBox
        v-if="link === 'lost'"
        failed
        text="There is no connection to the chat server. It may have been stopped."
      >
        <button type="button" class="button" @click="connect">Connect again</button>
      </NoticeBox>
      <form class="card flex flex-col gap-2 p-2" @submit.prevent="send">
        <textarea
          v-model="draft"
          aria-label="Prompt"
          placeholder="Enter sends, Shift+Enter starts a new line"
          rows="3"
          class="field h-auto resize-none border-transparent py-1.5"
          @keydown.enter.exact="onEnter"
        />
        <div class="flex items-center justify-between">
          <ChoiceBar v-model="mode" label="Mode" :choices="{ agent: 'With tools', simple: 'Model only' }" />
          <button v-if="isAnswering" type="button" class="button" @click="stop">Stop</button>
          <button v-else class="button button-primary" :disabled="!canSend">Send</button>
        </div>
      </form>
    </template>
  </main>
</template>
