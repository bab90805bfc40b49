<script setup lang="ts">
import { CircleAlert, CircleCheck, CircleDashed, Clock } from '@lucide/vue';
import { computed } from 'vue';
import { failureText } from '../../api/failure.ts';
import { useClients, useLibrary, useStatus } from '../../state/daemon.ts';
import MendButton from '../../ui/MendButton.vue';
import MessageText from '../../ui/MessageText.vue';
import PageSection from '../../ui/PageSection.vue';
import WhenLoaded from '../../ui/WhenLoaded.vue';
import { checksOf } from './health.ts';

const LOOKS = {
  good: { icon: CircleCheck, colour: 'text-good', said: 'Works' },
  busy: { icon: Clock, colour: 'text-accent', said: 'Needs a look' },
  bad: { icon: CircleAlert, colour: 'text-bad', said: 'Does not work' },
  plain: { icon: CircleDashed, colour: 'text-soft', said: 'Not in use' },
};

const status = useStatus();
const library = useLibrary();
const clients = useClients();
const checks = computed(() =>
  status.value
    ? checksOf(status.value, library.value?.models ?? [], clients.value ?? []).filter(
        ({ name }) => name !== 'Clients' || clients.value,
      )
    : [],
);
</script>

<template>
  <PageSection title="Is it working?">
    <WhenLoaded :live="status">
      <ul class="rows">
        <li v-for="check in checks" :key="check.name" class="row min-h-12 py-2">
          <component
            :is="LOOKS[check.tone].icon"
            role="img"
            :aria-label="LOOKS[check.tone].said"
            :class="LOOKS[check.tone].colour"
          />
          <span class="w-13 shrink-0 font-medium">{{ check.name }}</span>
          <MessageText
            class="min-w-0 flex-1"
            :class="{ 'text-soft': check.tone !== 'bad' }"
            :text="failureText(check)"
          />
          <a
            v-if="check.mend === 'get_model' && library.value?.models.length === 0"
            href="#/welcome"
            class="button button-primary"
            >Set up</a
          >
          <MendButton v-else-if="check.mend" :mend="check.mend" :subject="check.subject" />
        </li>
      </ul>
    </WhenLoaded>
  </PageSection>
</template>
