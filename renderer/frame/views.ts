import { Boxes, LayoutDashboard, ListChecks, Plug, ScrollText, Server, Settings, ShieldCheck } from '@lucide/vue';
import type { Component } from 'vue';
import ClientsView from '../views/clients/ClientsView.vue';
import HostsView from '../views/hosts/HostsView.vue';
import LogsView from '../views/logs/LogsView.vue';
import ModelsView from '../views/models/ModelsView.vue';
import OverviewView from '../views/overview/OverviewView.vue';
import PermissionsView from '../views/permissions/PermissionsView.vue';
import SettingsView from '../views/settings/SettingsView.vue';
import TasksView from '../views/tasks/TasksView.vue';

export interface View {
  /** Its address is `#/<name>`. */
  name: string;
  title: string;
  icon: Component;
  component: Component;
}

/** In the order of the sidebar. */
export const VIEWS: View[] = [
  { name: 'overview', title: 'Overview', icon: LayoutDashboard, component: OverviewView },
  { name: 'models', title: 'Models', icon: Boxes, component: ModelsView },
  { name: 'tasks', title: 'Tasks', icon: ListChecks, component: TasksView },
  { name: 'hosts', title: 'Hosts', icon: Server, component: HostsView },
  { name: 'clients', title: 'Clients', icon: Plug, component: ClientsView },
  { name: 'permissions', title: 'Permissions', icon: ShieldCheck, component: PermissionsView },
  { name: 'logs', title: 'Logs', icon: ScrollText, component: LogsView },
  { name: 'settings', title: 'Settings', icon: Settings, component: SettingsView },
];
