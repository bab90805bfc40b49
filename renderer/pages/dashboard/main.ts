import { createApp } from 'vue';
import DashboardPage from './DashboardPage.vue';

createApp(DashboardPage).mount('#app');
