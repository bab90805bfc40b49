<script setup lang="ts">
import { Plus, X } from '@lucide/vue';
import { FIELD_KINDS, newField, type Field } from './request.ts';

const EXAMPLES = ['customer', 'amount', 'date'];

const fields = defineModel<Field[]>({ required: true });
</script>

<template>
  <fieldset class="min-w-0 space-y-1.5">
    <legend class="font-semibold">Columns of the table</legend>
    <div v-for="(field, index) in fields" :key="field.key" class="grid grid-cols-[1fr_auto_auto] gap-x-2 gap-y-1.5">
      <input
        v-model="field.name"
        class="field"
        :aria-label="`Name of column ${index + 1}`"
        :placeholder="EXAMPLES[index]"
      />
      <select v-model="field.kind" class="field" :aria-label="`Kind of column ${index + 1}`">
        <option v-for="(text, kind) in FIELD_KINDS" :key="kind" :value="kind">{{ text }}</option>
      </select>
      <input
        v-if="field.kind === 'choice'"
        v-model="field.choices"
        class="field col-span-2 row-2"
        :aria-label="`Values of column ${index + 1}`"
        placeholder="paid, open, late"
      />
      <button
        type="button"
        class="button button-quiet"
        :aria-label="`Remove column ${index + 1}`"
        @click="fields = fields.filter((other) => other !== field)"
      >
        <X />
      </button>
    </div>
    <button type="button" class="link flex items-center gap-1 text-xs" @click="fields = [...fields, newField()]">
      <Plus />Add a column
    </button>
  </fieldset>
</template>
