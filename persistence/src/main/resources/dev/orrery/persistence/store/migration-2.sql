ALTER TABLE event_journal ADD COLUMN IF NOT EXISTS checksum INTEGER;
ALTER TABLE blueprints ADD COLUMN IF NOT EXISTS checksum INTEGER;
ALTER TABLE deployments ADD COLUMN IF NOT EXISTS checksum INTEGER;
ALTER TABLE executions ADD COLUMN IF NOT EXISTS checksum INTEGER;
ALTER TABLE dependencies ADD COLUMN IF NOT EXISTS checksum INTEGER;
ALTER TABLE data_keys ADD COLUMN IF NOT EXISTS checksum INTEGER;
ALTER TABLE secrets ADD COLUMN IF NOT EXISTS checksum INTEGER;
ALTER TABLE documents ADD COLUMN IF NOT EXISTS checksum INTEGER;

CREATE TABLE IF NOT EXISTS removed_seals (
  ordering BIGINT PRIMARY KEY,
  deployment_key VARCHAR NOT NULL,
  digest VARCHAR NOT NULL
);

CREATE TABLE IF NOT EXISTS released_blobs (
  digest VARCHAR PRIMARY KEY,
  released_at BIGINT NOT NULL,
  owner VARCHAR
);

-- Projections. They are made from the journal, so backups leave them out.
CREATE TABLE IF NOT EXISTS projection_cursors (
  name VARCHAR PRIMARY KEY,
  event_position BIGINT NOT NULL,
  line_number BIGINT NOT NULL
);

CREATE TABLE IF NOT EXISTS listed_counts (
  name VARCHAR PRIMARY KEY,
  total BIGINT NOT NULL
);

CREATE TABLE IF NOT EXISTS listed_deployments (
  deployment_key VARCHAR NOT NULL,
  id VARCHAR NOT NULL,
  display_name VARCHAR NOT NULL,
  blueprint_id VARCHAR NOT NULL,
  state VARCHAR NOT NULL,
  installation_status VARCHAR NOT NULL,
  state_display VARCHAR NOT NULL,
  unavailable_instances VARCHAR NOT NULL,
  unavailable_rank VARCHAR NOT NULL,
  drifted_instances VARCHAR NOT NULL,
  drifted_rank VARCHAR NOT NULL,
  deployment_status VARCHAR NOT NULL,
  latest_execution_status VARCHAR NOT NULL,
  created_at VARCHAR NOT NULL,
  updated_at VARCHAR NOT NULL,
  created_by VARCHAR NOT NULL,
  keywords VARCHAR NOT NULL,
  content VARCHAR NOT NULL,
  checksum INTEGER NOT NULL,
  PRIMARY KEY (deployment_key)
);
CREATE INDEX IF NOT EXISTS listed_deployments_by_id ON listed_deployments (id);
CREATE INDEX IF NOT EXISTS listed_deployments_by_creation ON listed_deployments (created_at, id);
CREATE INDEX IF NOT EXISTS listed_deployments_by_update ON listed_deployments (updated_at, id);
CREATE INDEX IF NOT EXISTS listed_deployments_by_blueprint ON listed_deployments (blueprint_id, id);
CREATE INDEX IF NOT EXISTS listed_deployments_by_status ON listed_deployments (deployment_status, id);
CREATE INDEX IF NOT EXISTS listed_deployments_by_unavailable ON listed_deployments (unavailable_rank, id);
CREATE INDEX IF NOT EXISTS listed_deployments_by_drifted ON listed_deployments (drifted_rank, id);

CREATE TABLE IF NOT EXISTS listed_acts (
  ordinal VARCHAR PRIMARY KEY,
  kind VARCHAR NOT NULL,
  id VARCHAR NOT NULL,
  deployment_id VARCHAR NOT NULL,
  execution_id VARCHAR NOT NULL,
  created_at VARCHAR NOT NULL,
  created_by VARCHAR NOT NULL,
  deployment_key VARCHAR NOT NULL,
  from_event VARCHAR NOT NULL,
  shown VARCHAR NOT NULL,
  content VARCHAR NOT NULL,
  checksum INTEGER NOT NULL
);
CREATE INDEX IF NOT EXISTS listed_acts_by_deployment ON listed_acts (deployment_key, ordinal);
CREATE INDEX IF NOT EXISTS listed_acts_by_author ON listed_acts (created_by, ordinal);
CREATE INDEX IF NOT EXISTS listed_acts_by_kind ON listed_acts (kind, ordinal);

CREATE TABLE IF NOT EXISTS listed_labels (
  deployment_id VARCHAR NOT NULL,
  label_key VARCHAR NOT NULL,
  label_value VARCHAR NOT NULL,
  checksum INTEGER NOT NULL
);
CREATE INDEX IF NOT EXISTS listed_labels_by_deployment ON listed_labels (deployment_id, label_key);
CREATE INDEX IF NOT EXISTS listed_labels_by_key ON listed_labels (label_key, deployment_id);

CREATE TABLE IF NOT EXISTS listed_executions (
  id VARCHAR NOT NULL,
  workflow_id VARCHAR NOT NULL,
  deployment_id VARCHAR NOT NULL,
  blueprint_id VARCHAR NOT NULL,
  status VARCHAR NOT NULL,
  status_display VARCHAR NOT NULL,
  created_at VARCHAR NOT NULL,
  started_at VARCHAR NOT NULL,
  ended_at VARCHAR NOT NULL,
  created_by VARCHAR NOT NULL,
  kind VARCHAR NOT NULL,
  is_dry_run VARCHAR NOT NULL,
  is_system_workflow VARCHAR NOT NULL,
  content VARCHAR NOT NULL,
  checksum INTEGER NOT NULL
);
CREATE INDEX IF NOT EXISTS listed_executions_by_id ON listed_executions (id);
CREATE INDEX IF NOT EXISTS listed_executions_by_creation ON listed_executions (created_at, id);
CREATE INDEX IF NOT EXISTS listed_executions_by_deployment ON listed_executions (deployment_id, created_at, id);
CREATE INDEX IF NOT EXISTS listed_executions_by_status ON listed_executions (status, created_at, id);

CREATE TABLE IF NOT EXISTS listed_act_damage (
  deployment_key VARCHAR PRIMARY KEY,
  content VARCHAR NOT NULL,
  checksum INTEGER NOT NULL
);

CREATE TABLE IF NOT EXISTS listed_activity_damage (
  deployment_key VARCHAR PRIMARY KEY,
  content VARCHAR NOT NULL,
  checksum INTEGER NOT NULL
);

CREATE TABLE IF NOT EXISTS listed_progress (
  deployment_key VARCHAR NOT NULL,
  content VARCHAR NOT NULL,
  checksum INTEGER NOT NULL,
  PRIMARY KEY (deployment_key)
);

CREATE TABLE IF NOT EXISTS listed_nodes (
  deployment_id VARCHAR NOT NULL,
  ordinal VARCHAR NOT NULL,
  id VARCHAR NOT NULL,
  type VARCHAR NOT NULL,
  blueprint_id VARCHAR NOT NULL,
  created_by VARCHAR NOT NULL,
  content VARCHAR NOT NULL,
  checksum INTEGER NOT NULL,
  PRIMARY KEY (deployment_id, ordinal)
);
CREATE INDEX IF NOT EXISTS listed_nodes_by_id ON listed_nodes (id, deployment_id, ordinal);

CREATE TABLE IF NOT EXISTS listed_instances (
  stream VARCHAR NOT NULL,
  deployment_id VARCHAR NOT NULL,
  ordinal VARCHAR NOT NULL,
  id VARCHAR NOT NULL,
  node_id VARCHAR NOT NULL,
  host_id VARCHAR NOT NULL,
  state VARCHAR NOT NULL,
  created_by VARCHAR NOT NULL,
  is_status_check_ok VARCHAR NOT NULL,
  has_configuration_drift VARCHAR NOT NULL,
  listed VARCHAR NOT NULL,
  content VARCHAR NOT NULL,
  checksum INTEGER NOT NULL,
  PRIMARY KEY (stream)
);
CREATE INDEX IF NOT EXISTS listed_instances_by_deployment ON listed_instances (deployment_id, ordinal);
CREATE INDEX IF NOT EXISTS listed_instances_by_id ON listed_instances (id);
CREATE INDEX IF NOT EXISTS listed_instances_by_node ON listed_instances (node_id, deployment_id, ordinal);
CREATE INDEX IF NOT EXISTS listed_instances_by_status ON listed_instances (is_status_check_ok, deployment_id, ordinal);
CREATE INDEX IF NOT EXISTS listed_instances_by_drift ON listed_instances (has_configuration_drift, deployment_id, ordinal);

CREATE TABLE IF NOT EXISTS listed_events (
  timestamp VARCHAR NOT NULL,
  ordinal VARCHAR NOT NULL,
  type VARCHAR NOT NULL,
  event_type VARCHAR NOT NULL,
  level VARCHAR NOT NULL,
  message VARCHAR NOT NULL,
  failure VARCHAR NOT NULL,
  category VARCHAR NOT NULL,
  deployment_id VARCHAR NOT NULL,
  blueprint_id VARCHAR NOT NULL,
  execution_id VARCHAR NOT NULL,
  workflow_id VARCHAR NOT NULL,
  node_instance_id VARCHAR NOT NULL,
  node_name VARCHAR NOT NULL,
  operation VARCHAR NOT NULL,
  source_id VARCHAR NOT NULL,
  target_id VARCHAR NOT NULL,
  checksum INTEGER NOT NULL,
  PRIMARY KEY (timestamp, ordinal)
);
CREATE INDEX IF NOT EXISTS listed_events_by_deployment ON listed_events (deployment_id, timestamp, ordinal);
CREATE INDEX IF NOT EXISTS listed_events_by_category ON listed_events (category, timestamp, ordinal);
CREATE INDEX IF NOT EXISTS listed_events_by_execution ON listed_events (execution_id, timestamp, ordinal);

CREATE TABLE IF NOT EXISTS work_folders (
  folder VARCHAR PRIMARY KEY,
  revision VARCHAR NOT NULL
);

CREATE TABLE IF NOT EXISTS work_files (
  folder VARCHAR NOT NULL,
  id VARCHAR NOT NULL,
  content BYTEA NOT NULL,
  checksum INTEGER,
  PRIMARY KEY (folder, id)
);

CREATE TABLE IF NOT EXISTS work_parts (
  folder VARCHAR NOT NULL,
  id VARCHAR NOT NULL,
  content BYTEA NOT NULL,
  checksum INTEGER,
  PRIMARY KEY (folder, id)
);
