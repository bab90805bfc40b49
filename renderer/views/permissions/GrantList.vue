<script setup lang="ts">
import { computed, type Component } from 'vue';
import { visibly, type Grant, type GrantKind } from '../../../electron/contract/grant.ts';
import { run } from '../../api/run.ts';
import { useGrants } from '../../state/daemon.ts';
import { MOMENT } from '../../state/time.ts';
import ValueList from '../../ui/ValueList.vue';
import WhenLoaded from '../../ui/WhenLoaded.vue';
import { clientName } from '../tasks/task-text.ts';
import { useGranting } from './granting.ts';
import WideGrantDialog from './WideGrantDialog.vue';

const { kind } = defineProps<{ kind: GrantKind; label: string; empty?: string; icon?: Component }>();
const grants = useGrants();
const { wide, grant } = useGranting();
const listed = computed(() => grants.value?.filter((each) => each.kind === kind) ?? []);

const termsOf = ({ client, expiresAt }: Grant): string =>
  `For ${client ? clientName(client) : 'every client'}, until ${expiresAt ? MOMENT.format(expiresAt) : 'you revoke it'}`;

function revoke(_: string, index: number): Promise<unknown> {
  const { value, client = null } = listed.value[index]!;
  return run('grants.revoke', { kind, value, client });
}
</script>

<template>
  <WhenLoaded :live="grants" :rows="1">
    <ValueList
      :values="listed.map(({ value }) => visibly(value))"
      :hints="listed.map(termsOf)"
      :add="(value) => grant({ kind, value })"
      :remove="revoke"
      :folders="kind === 'folder'"
      :label
      :empty
      :icon
      verb="Revoke"
    />
    <WideGrantDialog v-if="wide" :wide @close="wide = undefined" />
  </WhenLoaded>
</template>
