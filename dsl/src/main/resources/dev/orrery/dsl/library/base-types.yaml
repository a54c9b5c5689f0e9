# Cloudify's base types, for every release from 3.1 to 7. A comment at the end of a line limits
# that line, and what is indented below it, to the releases that it names.
#
# Operations that the base types leave unmapped are not listed: any operation can be mapped without
# being declared. Nor are the operations that install Cloudify's agent, since Orrery has none.

dsl_definitions:
  filters: &filters
    type_names: {default: []} # before 6.4
    type_names: {default: [], type: list, item_type: node_type} # since 6.4
    <<: &instance_filters
      node_ids: {default: []} # before 6.4
      node_ids: {default: [], type: list, item_type: node_id} # since 6.4
      node_instance_ids: {default: []} # before 6.4
      node_instance_ids: {default: [], type: list, item_type: node_instance} # since 6.4
  flags:
    - &off {type: boolean, default: false}
    - &on {type: boolean, default: true}
  optional:
    - &any {required: false}
    - &text {type: string, required: false}
    - &number {type: integer, required: false}
    - &flag {type: boolean, required: false}
    - &list {type: list, required: false}
    - &dict {type: dict, required: false}
  empty:
    - &no_entries {type: dict, default: {}}
    - &no_items {default: []} # before 5.0
    - &no_items {type: list, default: []} # since 5.0
  availability:
    - &when_live {node_instances_active: [all, partial]}
    - &when_not_all_live {node_instances_active: [none, partial]}
    - &when_hosts_live {<<: *when_live, node_types_required: [cloudify.nodes.Compute]}

plugins:
  default_workflows: &central {executor: central_deployment_agent, install: false}
  script: &on_host {executor: host_agent, install: false}
  agent: *central # since 3.3
  agent_installer: *central # before 3.3
  windows_agent_installer: *central # before 3.3
  plugin_installer: *on_host # before 3.3
  windows_plugin_installer: *on_host # before 3.3
  cfy_extensions: *central # since 5.0

data_types: # since 3.3
  cloudify.datatypes.AgentConfig:
    properties:
      install_method: {type: string}
      user: *text
      key: *text
      password: *text
      port: *number
      network: *text # since 4.2
      service_name: *text # since 3.4.2
      process_management: *any
      min_workers: *number
      max_workers: *number
      heartbeat: *any # since 4.3
      disable_requiretty: *flag
      env: *any
      extra: *any
      executable_temp_path: *text # since 5.0
      log_level: *text # since 5.0
      log_max_bytes: *number # since 5.0
      log_max_history: *number # since 5.0
  cloudify.datatypes.RemoteCloudifyManagerClient: # since 5.0
    properties:
      host: *text
      port: *number
      protocol: *text
      api_version: *text
      headers: *dict
      query_params: *dict
      cert: *text
      trust_all: *flag
      username: *text
      password: *text
      token: *text
      tenant: *text
  cloudify.datatypes.Blueprint: # since 5.0
    properties:
      id: *text # before 6.4
      id: {type: blueprint_id, required: false} # since 6.4
      external_resource: *off
      main_file_name: {type: string, default: blueprint.yaml}
      blueprint_archive: {type: string, default: ''}
      labels: *list # since 5.2
  cloudify.datatypes.ComponentDeployment: # since 5.0
    properties:
      id: *text # before 6.4
      id: {type: deployment_id, required: false} # since 6.4
      external_resource: *off # since 5.1
      inputs: *no_entries
      logs: *flag
      auto_inc_suffix: *flag
      labels: *list # since 5.2
  cloudify.datatypes.Component: # since 5.0
    properties:
      blueprint: {type: cloudify.datatypes.Blueprint}
      deployment: {type: cloudify.datatypes.ComponentDeployment}
      executions_start_args: *no_entries
  cloudify.datatypes.SharedResourceDeployment: # since 5.0
    properties:
      id: {type: string} # before 6.4
      id: {type: deployment_id} # since 6.4
  cloudify.datatypes.SharedResource: # since 5.0
    properties:
      deployment: {type: cloudify.datatypes.SharedResourceDeployment}

node_types:
  cloudify.nodes.Root:
    properties: # since 6.4
      use_external_resource: *off
      resource_id: *any

  cloudify.nodes.Compute:
    derived_from: cloudify.nodes.Root
    properties:
      ip: {default: ''}
      os_family: {default: linux} # since 3.3
      install_agent: {default: true} # before 3.3
      install_agent: {default: ''} # since 3.3
      cloudify_agent: {default: {}}
      agent_config: # since 3.3
        type: cloudify.datatypes.AgentConfig
        default:
          install_method: remote
          port: 22
          network: default # since 4.2
  cloudify.nodes.Container: {derived_from: cloudify.nodes.Compute}

  cloudify.nodes.ApplicationModule: &plain {derived_from: cloudify.nodes.Root}
  cloudify.nodes.Database: *plain
  cloudify.nodes.LoadBalancer: *plain
  cloudify.nodes.Network: *plain
  cloudify.nodes.ObjectStorage: *plain
  cloudify.nodes.Port: *plain
  cloudify.nodes.Router: *plain
  cloudify.nodes.SecurityGroup: *plain
  cloudify.nodes.SoftwareComponent: *plain
  cloudify.nodes.Subnet: *plain
  cloudify.nodes.Tier: *plain
  cloudify.nodes.VirtualIP: *plain
  cloudify.nodes.Volume: *plain

  cloudify.nodes.ApplicationServer: &software {derived_from: cloudify.nodes.SoftwareComponent}
  cloudify.nodes.DBMS: *software
  cloudify.nodes.MessageBusServer: *software
  cloudify.nodes.WebServer:
    <<: *software
    properties:
      port: {default: 80}
  cloudify.nodes.CloudifyManager:
    <<: *software
    properties:
      cloudify_packages: {}
      cloudify:
        default:
          resources_prefix: ''
          cloudify_agent: {user: ubuntu, remote_execution_port: 22, min_workers: 2, max_workers: 5}
          workflows: {task_retries: -1, task_retry_interval: 30}
          policy_engine: {start_timeout: 30}
          transient_deployment_workers_mode: # since 3.2.1, before 3.3
            {enabled: false, global_parallel_executions_limit: -1}
          transient_deployment_workers_mode: # since 3.3, before 4.0
            {enabled: true, global_parallel_executions_limit: 50}

  cloudify.nodes.FileSystem: # since 3.2
    <<: *plain
    properties:
      use_external_resource: *off
      partition_type: {type: integer, default: 83}
      fs_type: {type: string}
      fs_mount_path: {type: string}
    interfaces:
      cloudify.interfaces.lifecycle:
        configure:
          implementation: &run_script script.script_runner.tasks.run
          inputs:
            script_path: {default: 'file:///opt/manager/resources/cloudify/fs/mkfs.sh'}

  cloudify.nodes.Component: # since 5.0
    <<: *plain
    properties:
      resource_config: {type: cloudify.datatypes.Component}
      on_change: {default: ''} # Orrery's own
      client: &client {type: cloudify.datatypes.RemoteCloudifyManagerClient}
      plugins: *no_entries
      secrets: *no_entries
    interfaces:
      cloudify.interfaces.lifecycle:
        create: cfy_extensions.cloudify_types.component.upload_blueprint
        configure: cfy_extensions.cloudify_types.component.create
        start:
          implementation: cfy_extensions.cloudify_types.component.execute_start
          inputs:
            workflow_id: {type: string, default: install}
            timeout: {type: integer, default: 1800}
            interval: {type: integer, default: 10} # before 6.3
            interval: {type: integer, default: 1} # since 6.3
        stop:
          implementation: cfy_extensions.cloudify_types.component.execute_start
          inputs:
            workflow_id: {default: uninstall}
            resource_config:
              default:
                blueprint: {get_property: [SELF, resource_config, blueprint]}
                deployment: {get_property: [SELF, resource_config, deployment]}
                executions_start_args: {allow_custom_parameters: true}
        delete: cfy_extensions.cloudify_types.component.delete
        refresh: cfy_extensions.cloudify_types.component.refresh # since 6.3
        check_drift: cfy_extensions.cloudify_types.component.check_drift # since 6.4
        heal: cfy_extensions.cloudify_types.component.heal # since 6.4
        update: cfy_extensions.cloudify_types.component.update # since 6.4
      cloudify.interfaces.validation: # since 6.4
        check_status: cfy_extensions.cloudify_types.component.check_status
  cloudify.nodes.ServiceComponent: {derived_from: cloudify.nodes.Component} # since 5.0

  cloudify.nodes.SharedResource: # since 5.0
    <<: *plain
    properties:
      resource_config: {type: cloudify.datatypes.SharedResource}
      on_change: {default: ''} # Orrery's own
      client: *client
    interfaces:
      cloudify.interfaces.lifecycle:
        create: cfy_extensions.cloudify_types.shared_resource.connect_deployment
        delete: cfy_extensions.cloudify_types.shared_resource.disconnect_deployment # since 5.1
        refresh: cfy_extensions.cloudify_types.shared_resource.refresh # since 6.3
        check_drift: cfy_extensions.cloudify_types.shared_resource.check_drift # since 6.4
      cloudify.interfaces.validation: # since 6.4
        check_status: cfy_extensions.cloudify_types.shared_resource.check_status

  cloudify.nodes.Blueprint: # since 6.4
    <<: *plain
    properties:
      resource_config: {type: cloudify.datatypes.Blueprint}
      client: *client
      plugins: *no_entries
      secrets: *no_entries
    interfaces:
      cloudify.interfaces.lifecycle:
        create: cfy_extensions.cloudify_types.blueprint.upload
        delete: cfy_extensions.cloudify_types.blueprint.delete

  cloudify.nodes.PasswordSecret: # since 6.4
    <<: *plain
    properties:
      secret_name: *text
      use_secret_if_exists: *off
      length: {type: integer, default: 8}
      uppercase: &none_needed {type: integer, default: 0}
      lowercase: *none_needed
      digits: *none_needed
      symbols: *none_needed
    interfaces:
      cloudify.interfaces.lifecycle:
        create: cfy_extensions.cloudify_types.password_secret.create
        delete: cfy_extensions.cloudify_types.password_secret.delete
      cloudify.interfaces.validation:
        create: cfy_extensions.cloudify_types.password_secret.creation_validation

relationships:
  cloudify.relationships.depends_on:
    properties:
      connection_type: {default: all_to_all}
  cloudify.relationships.connected_to: {derived_from: cloudify.relationships.depends_on}
  cloudify.relationships.contained_in: {derived_from: cloudify.relationships.depends_on}
  cloudify.relationships.depends_on_lifecycle_operation: # since 5.0
    derived_from: cloudify.relationships.depends_on
    properties:
      operation: {type: string}

  cloudify.relationships.file_system_depends_on_volume: # since 3.2
    derived_from: cloudify.relationships.depends_on
    source_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        preconfigure:
          implementation: *run_script
          inputs:
            script_path: {default: 'file:///opt/manager/resources/cloudify/fs/fdisk.sh'}
            device_name: {default: {get_attribute: [TARGET, device_name]}}
  cloudify.relationships.file_system_contained_in_compute: # since 3.2
    derived_from: cloudify.relationships.contained_in
    source_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        establish:
          implementation: *run_script
          inputs:
            script_path: {default: 'file:///opt/manager/resources/cloudify/fs/mount.sh'}
        unlink:
          implementation: *run_script
          inputs:
            script_path: {default: 'file:///opt/manager/resources/cloudify/fs/unmount.sh'}

  cloudify.relationships.depends_on_shared_resource: # since 5.0
    derived_from: cloudify.relationships.depends_on
    target_interfaces: &runs_workflow_on_target
      cloudify.interfaces.relationship_lifecycle:
        establish: &run_workflow
          implementation: cfy_extensions.cloudify_types.shared_resource.execute_workflow
          inputs:
            workflow_id: {type: string}
            parameters: *no_entries
            timeout: {type: integer, default: 10}
        unlink: *run_workflow
  cloudify.relationships.connected_to_shared_resource: # since 5.0
    derived_from: cloudify.relationships.connected_to
    target_interfaces: *runs_workflow_on_target

workflows:
  install:
    mapping: default_workflows.cloudify.plugins.workflows.install
    availability_rules: *when_not_all_live # since 6.4
    parameters: *filters # since 6.4
  uninstall:
    mapping: default_workflows.cloudify.plugins.workflows.uninstall
    availability_rules: *when_live # since 6.4
    parameters: # since 4.0
      <<: *filters # since 6.4
      ignore_failure: *off
      recursive: *off # since 7.0
  reinstall: # since 6.4
    mapping: default_workflows.cloudify.plugins.workflows.reinstall
    availability_rules: *when_live
    parameters: {<<: *filters, ignore_failure: *off}
  execute_operation:
    mapping: default_workflows.cloudify.plugins.workflows.execute_operation
    parameters:
      <<: *filters
      operation: {} # before 7.0
      operation: {type: operation_name} # since 7.0
      operation_kwargs: {default: {}}
      allow_kwargs_override: {default: null} # since 3.2
      run_by_dependency_order: {default: false}

  start: # since 4.3
    mapping: default_workflows.cloudify.plugins.workflows.start
    availability_rules: *when_not_all_live # since 6.4
    parameters: &one_operation
      <<: &in_order {<<: *filters, run_by_dependency_order: {default: true}}
      operation_parms: {default: {}}
  stop: # since 4.3
    mapping: default_workflows.cloudify.plugins.workflows.stop
    availability_rules: *when_live # since 6.4
    parameters: *one_operation
  restart: # since 4.3
    mapping: default_workflows.cloudify.plugins.workflows.restart
    availability_rules: *when_live # since 6.4
    parameters: {<<: *in_order, stop_parms: {default: {}}, start_parms: {default: {}}}
  pull: # since 5.2
    mapping: default_workflows.cloudify.plugins.workflows.pull
    availability_rules: *when_live # since 6.4
    parameters: *one_operation
  check_status: # since 6.3
    mapping: default_workflows.cloudify.plugins.workflows.check_status
    is_cascading: true # before 6.4
    availability_rules: *when_live # since 6.4
    parameters: &in_any_order {<<: *filters, run_by_dependency_order: {default: false}}
  check_drift: # since 6.3
    mapping: default_workflows.cloudify.plugins.workflows.check_drift
    is_cascading: true # before 6.4
    availability_rules: *when_live # since 6.4
    parameters: *in_any_order # before 7.0
    parameters: *in_order # since 7.0

  heal: # since 3.2
    mapping: default_workflows.cloudify.plugins.workflows.auto_heal_reinstall_node_subgraph
    availability_rules: *when_live # since 6.4
    parameters:
      node_instance_id: {} # before 6.4
      node_instance_id: {type: node_instance, required: false} # since 6.4
      diagnose_value: {default: Not provided}
      ignore_failure: *on # since 4.0
      check_status: *on # since 6.4
      allow_reinstall: *on # since 6.4
      force_reinstall: *off # since 6.4
  scale: # since 3.2, before 3.4
    mapping: default_workflows.cloudify.plugins.workflows.scale
    parameters: {node_id: {}, delta: {default: 1}, scale_compute: {default: true}}
  scale: # since 3.4
    mapping: default_workflows.cloudify.plugins.workflows.scale_entity
    availability_rules: *when_live # since 6.4
    parameters:
      scalable_entity_name: {}
      delta: {default: 1} # before 4.0
      delta: {type: integer, default: 1} # since 4.0
      scale_compute: {default: false}
      ignore_failure: *off # since 4.0
      include_instances: {default: null} # since 4.5.5
      exclude_instances: {default: null} # since 4.5.5
      rollback_if_failed: *on # since 5.0.5, before 5.1
      rollback_if_failed: {default: true} # since 5.1
      abort_started: *off # since 5.1
  rollback: # since 5.2
    mapping: default_workflows.cloudify.plugins.workflows.rollback
    availability_rules: *when_live # since 6.4
    parameters: {<<: *filters, full_rollback: *off}
  update: # since 3.4, before 6.3
    mapping: default_workflows.cloudify.plugins.workflows.update
    parameters:
      update_id: {default: ''}
      skip_install: {default: false}
      skip_uninstall: {default: false}
      ignore_failure: *off # since 4.0
      install_first: *off # since 4.4
      update_plugins: *on # since 5.0
      added_instance_ids: *no_items
      added_target_instances_ids: *no_items
      removed_instance_ids: *no_items
      remove_target_instance_ids: *no_items
      modified_entity_ids: *no_items
      extended_instance_ids: *no_items
      extend_target_instance_ids: *no_items
      reduced_instance_ids: *no_items
      reduce_target_instance_ids: *no_items
      node_instances_to_reinstall: *no_items # since 4.4
      central_plugins_to_install: *no_items # since 5.0
      central_plugins_to_uninstall: *no_items # since 5.0

  install_new_agents: # since 3.3
    mapping: default_workflows.cloudify.plugins.workflows.install_new_agents
    availability_rules: *when_hosts_live # since 6.4
    parameters:
      <<: *instance_filters
      install_agent_timeout: {default: 300}
      validate: {default: true} # before 5.1
      validate: *on # since 5.1
      install: {default: true} # before 5.1
      install: *on # since 5.1
      install_script: {default: ''} # since 4.0
      manager_ip: {default: ''} # since 4.4
      manager_certificate: {default: ''} # since 4.4
      stop_old_agent: {default: false} # since 4.4, before 5.1
      stop_old_agent: *off # since 5.1
      install_methods: {default: null} # since 4.5
  validate_agents: # since 4.4
    mapping: default_workflows.cloudify.plugins.workflows.validate_agents
    availability_rules: *when_hosts_live # since 6.4
    parameters:
      <<: *instance_filters
      install_methods: {default: null} # since 4.5

policy_types:
  cloudify.policies.types.host_failure:
    source: built-in
    properties: # since 3.2
      <<: &damping
        policy_operates_on_group: {default: false}
        is_node_started_before_workflow: {default: true}
        interval_between_workflows: {default: 300}
      service: {default: [service]}
  cloudify.policies.types.threshold:
    source: built-in
    properties: &threshold
      <<: *damping # since 3.2
      metric: {} # before 3.2
      service: {default: service} # since 3.2
      threshold: {}
      upper_bound: {default: true}
      stability_time: {default: 0} # since 3.2
  cloudify.policies.types.ewma_stabilized: # since 3.2
    source: built-in
    properties: {<<: *threshold, ewma_timeless_r: {default: 0.5}}

policy_triggers:
  cloudify.policies.triggers.execute_workflow:
    source: built-in
    parameters:
      workflow: {}
      workflow_parameters: {default: {}}
      force: {default: false}
      allow_custom_parameters: {default: false}
      socket_timeout: {default: 1000}
      conn_timeout: {default: 1000}
