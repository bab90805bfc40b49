<script setup lang="ts">
import { ref, watch } from 'vue';
import { KEPT_AUDIT_ENTRIES, visibly, type AuditOutcome, type GrantKind } from '../../../electron/contract/grant.ts';
import { useLive } from '../../api/live.ts';
import { run } from '../../api/run.ts';
import { MOMENT } from '../../state/time.ts';
import { facts, type Label } from '../../ui/format.ts';
import PageSection from '../../ui/PageSection.vue';
import ToneBadge from '../../ui/ToneBadge.vue';
import WhenLoaded from '../../ui/WhenLoaded.vue';
import { clientName } from '../tasks/task-text.ts';

const STEP = 25;
const OUTCOMES: Record<AuditOutcome, Label> = {
  granted: { text: 'Granted', tone: 'good' },
  'allowed once': { text: 'Allowed once', tone: 'good' },
  used: { text: 'Used', tone: 'plain' },
  revoked: { text: 'Revoked', tone: 'plain' },
  expired: { text: 'Expired', tone: 'plain' },
  denied: { text: 'Denied', tone: 'bad' },
  refused: { text: 'Refused', tone: 'bad' },
};
const KINDS: Record<GrantKind, string> = {
  read: 'Reading',
  write: 'File',
  folder: 'Folder',
  run: 'Command',
  unconfined: 'Command without the sandbox',
  fetch: 'Fetch',
  server: 'Tool server',
  file: 'Protected file',
  tool: 'Tool',
};

const limit = ref(STEP);
const audit = useLive(() => run('grants.audit', { limit: limit.value }), ['grants']);
watch(limit, audit.reload);
</script>

<template>
  <PageSection title="Audit list" hint="What was allowed, used and refused, newest first.">
    <WhenLoaded v-slot="{ value: entries }" :live="audit" :rows="1">
      <ol v-if="entries.length > 0" class="rows">
        <li v-for="{ seq, at, kind, value, outcome, client, taskId } in entries" :key="seq" class="row py-2">
          <div class="min-w-0 flex-1">
            <p class="font-mono">{{ visibly(value) }}</p>
            <p class="hint">
              {{ facts(KINDS[kind], MOMENT.format(at), client && clientName(client)) }}
              <template v-if="taskId">· <a :href="`#/tasks/${taskId}`" class="link underline">Its task</a></template>
            </p>
          </div>
          <ToneBadge v-bind="OUTCOMES[outcome]" />
        </li>
      </ol>
      <p v-else class="card row text-soft">Nothing has been asked for yet.</p>
      <button
        v-if="entries.length === limit && limit < KEPT_AUDIT_ENTRIES"
        class="link self-start text-xs"
        @click="limit = Math.min(limit * 4, KEPT_AUDIT_ENTRIES)"
      >
        Show earlier ones
      </button>
    </WhenLoaded>
  </PageSection>
</template>
