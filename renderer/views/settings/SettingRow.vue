<script setup lang="ts">
import MessageText from '../../ui/MessageText.vue';

defineProps<{ label: string; hint?: string }>();
</script>

<template>
  <div class="row min-h-14 flex-wrap justify-end gap-2 py-2.5">
    <div class="mr-2 min-w-0 flex-1 basis-36">
      <p class="font-medium">{{ label }}</p>
      <p v-if="hint" class="hint"><MessageText :text="hint" /></p>
    </div>
    <slot />
  </div>
</template>
