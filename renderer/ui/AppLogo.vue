<script setup lang="ts">
import icon from '../../resources/icons/app.svg';
</script>

<template>
  <!-- The icon has the margin that docks expect. -->
  <img :src="icon" alt="" class="shrink-0 scale-124" />
</template>
