<script setup lang="ts">
import DiffLines from './DiffLines.vue';
import FileCard from './FileCard.vue';

defineProps<{ path: string; diff: string }>();
</script>

<template>
  <FileCard :name="path">
    <template #beside><slot /></template>
    <DiffLines :diff :path />
  </FileCard>
</template>
