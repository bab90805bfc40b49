/** What mends a failure. The window words it, and makes it a button. */
export type Mend =
  | 'get_model'
  | 'open_models'
  | 'install_runtime'
  | 'update_runtime'
  | 'resume'
  | 'switch_on' // the backend that is the subject
  | 'load_again' // the model that is the subject
  | 'edit_host' // by name or address
  | 'pair_again' // the same
  | 'open_hosts'
  | 'edit_server' // by name
  | 'open_servers'
  | 'allow'
  | 'network_settings'
  | 'hub_token'
  | 'memory_settings'
  | 'storage_settings'
  | 'open_settings'
  | 'open_clients'
  | 'open_teams' // at the session that is the subject, if there is one
  | 'read_log';

/** A failure for someone at the window, who has no terminal and calls no tools. */
export interface Plain {
  /** Its cause. It names no command, variable or parameter. */
  text: string;
  mend?: Mend;
  subject?: string;
  /** Another program's own words, which are shown only when asked for. */
  detail?: string;
}
