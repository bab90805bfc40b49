<template>
  <h1>Colonies</h1>
</template>
