import {
  Boxes,
  CirclePlus,
  Hexagon,
  LayoutDashboard,
  ListChecks,
  Network,
  Plug,
  ScrollText,
  Server,
  Settings,
  ShieldCheck,
  Wrench,
} from '@lucide/vue';
import type { Component } from 'vue';
import ClientsView from '../views/clients/ClientsView.vue';
import ColoniesView from '../views/colonies/ColoniesView.vue';
import HostsView from '../views/hosts/HostsView.vue';
import LogsView from '../views/logs/LogsView.vue';
import ModelsView from '../views/models/ModelsView.vue';
import OverviewView from '../views/overview/OverviewView.vue';
import PermissionsView from '../views/permissions/PermissionsView.vue';
import ServersView from '../views/servers/ServersView.vue';
import SettingsView from '../views/settings/SettingsView.vue';
import TasksView from '../views/tasks/TasksView.vue';
import TeamsView from '../views/teams/TeamsView.vue';
import NewTaskView from '../views/work/NewTaskView.vue';

export interface View {
  /** Its address is `#/<name>`. */
  name: string;
  title: string;
  icon: Component;
  component: Component;
  /** Only some users need it, so the sidebar keeps it under More. */
  isOccasional?: boolean;
}

/** In the order of the sidebar. */
export const VIEWS: View[] = [
  { name: 'overview', title: 'Overview', icon: LayoutDashboard, component: OverviewView },
  { name: 'new', title: 'New task', icon: CirclePlus, component: NewTaskView },
  { name: 'tasks', title: 'Tasks', icon: ListChecks, component: TasksView },
  { name: 'models', title: 'Models', icon: Boxes, component: ModelsView },
  { name: 'clients', title: 'Clients', icon: Plug, component: ClientsView },
  { name: 'settings', title: 'Settings', icon: Settings, component: SettingsView },
  { name: 'hosts', title: 'Hosts', icon: Server, component: HostsView, isOccasional: true },
  { name: 'permissions', title: 'Permissions', icon: ShieldCheck, component: PermissionsView, isOccasional: true },
  { name: 'servers', title: 'Tool servers', icon: Wrench, component: ServersView, isOccasional: true },
  { name: 'teams', title: 'Teams', icon: Network, component: TeamsView, isOccasional: true },
  { name: 'colonies', title: 'Colonies', icon: Hexagon, component: ColoniesView, isOccasional: true },
  { name: 'logs', title: 'Logs', icon: ScrollText, component: LogsView, isOccasional: true },
];
