// What the console's modules share: two libraries, the page's contract, and the server's answers.
declare const dagre: typeof import('dagre');
declare const JSZip: typeof import('jszip');

interface JSON {
  rawJSON(text: string): unknown;
}

interface Context {
  redraw(): void;
  /** False for a viewer, who is shown no action. */
  mayAct: boolean;
}

interface Page {
  title: string;
  draw(): unknown;
  /** Called when it opens, when the address's settings change, and when the server is back. */
  refresh?(): unknown;
  close?(): void;
}

/** The user's own. */
type Values = Record<string, unknown>;

interface Listed<T> {
  items: T[];
  metadata: {pagination: {total: number}};
}

interface Declaration {
  type?: string;
  default?: unknown;
  description?: string;
  display_label?: string;
  required?: boolean;
  sensitive: boolean;
  constraints?: Values[];
}

interface Label {
  key: string;
  value: string;
}

interface Deployment {
  id: string;
  display_name: string;
  blueprint_id: string;
  state: string;
  state_display: string;
  unavailable_instances: number;
  drifted_instances: number;
  labels: Label[];
}

interface Dependency {
  consumer_id: string;
  producer_id: string;
  kind: string;
}

interface Execution {
  id: string;
  workflow_id: string;
  deployment_id: string;
  status: string;
  status_display: string;
  error: string;
  parameters: Values;
  created_by: string;
  created_at: string;
  started_at: string | null;
  ended_at: string | null;
}

interface Attempt {
  operation: string;
  node_instance_id: string;
  target_id: string | null;
  side: string | null;
  attempt: number;
  outcome: string;
  message: string | null;
  start: string | number;
  end: string | number | null;
}

interface TopologyNode {
  id: string;
  type: string;
  container: string | null;
  relationships: {type: string; target: string}[];
  states: Record<string, number>;
}

interface Writer {
  property: string;
  position: number;
  time: string;
  node_instance_id: string;
  operation: string | null;
  execution_id: string;
  workflow_id: string;
  requested_by: string;
}

interface Chosen {
  id: string;
  properties: Values;
  total: number;
  instances: {id: string; state: string}[];
  instance: {id: string; state: string; runtime_properties: Values; writers: Writer[]} | null;
}

interface Overview {
  deployment: Deployment;
  links: Dependency[];
  executions: Execution[];
  nodes: TopologyNode[];
  inputs: Values;
  outputs: Values;
  capabilities: Values;
  chosen: Chosen | null;
}
