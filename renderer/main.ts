import { createApp } from 'vue';
import { connect } from './api/events.ts';
import App from './App.vue';

createApp(App).mount('#app');
connect();
