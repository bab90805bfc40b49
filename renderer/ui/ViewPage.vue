<script setup lang="ts">
/** A view that `fills` the window does its own scrolling. One that `isUntitled` needs the room of its title. */
defineProps<{ title: string; lead?: string; fills?: boolean; isUntitled?: boolean }>();
</script>

<template>
  <div class="@container min-h-0 flex-1" :class="{ 'relative overflow-y-auto [scrollbar-gutter:stable]': !fills }">
    <div class="mx-auto flex flex-col px-3 py-5 sm:px-6" :class="fills ? 'h-full gap-3' : 'max-w-5xl gap-6'">
      <header class="flex flex-wrap items-start gap-2" :class="{ 'sr-only': isUntitled }">
        <div class="min-w-0 flex-1 basis-56">
          <h1 class="text-xl/8 font-semibold tracking-tight">{{ title }}</h1>
          <p v-if="lead" class="text-soft">{{ lead }}</p>
        </div>
        <slot name="actions" />
      </header>
      <slot />
    </div>
  </div>
</template>
