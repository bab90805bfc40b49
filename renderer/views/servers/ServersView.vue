<template>
  <h1>Tool servers</h1>
</template>
