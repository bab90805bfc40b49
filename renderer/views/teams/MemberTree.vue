<script setup lang="ts">
import { CornerDownRight } from '@lucide/vue';
import { treeOf, type TeamSession } from '../../../electron/contract/team.ts';
import { plural } from '../../../electron/contract/text.ts';
import { facts } from '../../ui/format.ts';
import ToneBadge from '../../ui/ToneBadge.vue';
import { MEMBER_LABELS, spent } from './team-text.ts';

const DEEPEST_INDENT = 6;

defineProps<{ session: TeamSession; chosen?: string }>();
defineEmits<{ choose: [name: string] }>();
</script>

<template>
  <ul class="rows overflow-hidden">
    <li
      v-for="({ member, lasts, repeated }, index) in treeOf(session.main, session.members)"
      :key="index"
      :aria-level="lasts.length + 1"
    >
      <button
        class="row hover:bg-well aria-pressed:bg-well w-full items-start gap-2 py-2.5 text-left -outline-offset-2"
        :aria-pressed="member.name === chosen"
        :title="member.description"
        @click="$emit('choose', member.name)"
      >
        <CornerDownRight
          v-if="lasts.length > 0"
          class="text-soft mt-0.5"
          :style="{ marginLeft: `${1.5 * (Math.min(lasts.length, DEEPEST_INDENT) - 1)}rem` }"
        />
        <span class="flex min-w-0 flex-1 flex-col">
          <span class="truncate">
            <span class="font-medium">{{ member.name }}</span>
            <span class="hint ml-2">{{ repeated ? 'also above' : facts(member.provider, member.model) }}</span>
          </span>
          <template v-if="!repeated">
            <span class="hint tabular-nums">{{ facts(plural(member.calls, 'task'), spent(member)) }}</span>
            <span v-if="member.failure" class="text-bad text-xs">{{ member.failure.text }}</span>
            <span v-else-if="member.activity" class="hint line-clamp-2">{{ member.activity }}</span>
          </template>
        </span>
        <ToneBadge v-if="!repeated" v-bind="MEMBER_LABELS[member.status]" />
      </button>
    </li>
  </ul>
</template>
