# The utilities plugin's deployment proxies. Its other types and its workflows are left out, but all
# its plugins are declared, since blueprints also map their tasks directly.

plugins:
  cfy_util: &utilities
    {executor: central_deployment_agent, package_name: cloudify-utilities-plugin, install: false}
  cfy_files: *utilities
  cloudify_custom_workflow: *utilities
  cloudinit: *utilities
  configuration: *utilities
  keys: *utilities
  suspend: *utilities
  terminal: *utilities
  rest: *utilities # since 1.5
  scalelist: *utilities # since 1.7.4
  secrets: *utilities # since 1.13
  cfy_ftp: *utilities # since 1.18
  cloudify_hooks_workflow: *utilities # since 1.19
  rollback: *utilities # since 1.24, before 1.24.3
  lifecycle_operations: *utilities # since 1.24.3
  resources: *utilities # since 1.24.5
  iso: *utilities # since 1.26.2

data_types:
  # A name of Orrery's own: 2.x relies on the base types' Blueprint, which those before 5.0 lack.
  cloudify.datatypes.ProxiedBlueprint: &blueprint
    properties:
      id: &any {required: false}
      external_resource: &off {default: false}
      blueprint_archive: {default: ''}
      main_file_name: {default: blueprint.yaml}
      labels: {type: list, required: false} # since 2.0
  cloudify.datatypes.Blueprint: *blueprint # before 2.0
  cloudify.datatypes.Deployment:
    properties:
      id: *any
      external_resource: *off
      inputs: &map {default: {}}
      outputs: *any
      all_outputs: {type: boolean, default: true, required: false} # since 1.15.2
      logs: *any
  cloudify.datatypes.DeploymentProxy:
    properties: &proxy
      blueprint: {type: cloudify.datatypes.ProxiedBlueprint}
      deployment: {type: cloudify.datatypes.Deployment}
      reexecute: *off
      executions_start_args: *map
  cloudify.datatypes.Node:
    properties:
      id: {type: string}
  cloudify.datatypes.NodeInstance:
    properties:
      id: {type: string, required: false}
      node: {type: cloudify.datatypes.Node, required: false}
  cloudify.datatypes.NodeInstanceProxy:
    properties: {<<: *proxy, node_instance: {type: cloudify.datatypes.NodeInstance}}

node_types:
  cloudify.nodes.DeploymentProxy:
    derived_from: cloudify.nodes.Root
    properties:
      resource_config: {type: cloudify.datatypes.DeploymentProxy, default: {}}
      client: *map
      on_change: {default: ''} # Orrery's own
      plugins: {default: []} # since 1.8.4
      secrets: *map # since 1.8.4
    interfaces:
      cloudify.interfaces.lifecycle:
        create: cfy_util.cloudify_deployment_proxy.tasks.upload_blueprint
        configure: cfy_util.cloudify_deployment_proxy.tasks.create_deployment
        start:
          implementation: &execute cfy_util.cloudify_deployment_proxy.tasks.execute_start
          inputs:
            workflow_id: {type: string, default: install}
            timeout: {type: integer, default: 900} # since 1.4.3, before 1.9.5
            timeout: {type: integer, default: 1800} # since 1.9.5
            interval: {type: integer, default: 10} # since 1.4.3
        stop:
          implementation: *execute
          inputs:
            workflow_id: {default: uninstall}
            resource_config: # since 1.9.4
              default:
                blueprint: {get_property: [SELF, resource_config, blueprint]}
                deployment: {get_property: [SELF, resource_config, deployment]}
                reexecute: {get_property: [SELF, resource_config, reexecute]}
                executions_start_args:
                  {allow_custom_parameters: true, parameters: {ignore_failure: true}}
        delete: cfy_util.cloudify_deployment_proxy.tasks.delete_deployment

  cloudify.nodes.NodeInstanceProxy:
    derived_from: cloudify.nodes.DeploymentProxy
    properties:
      resource_config: {type: cloudify.datatypes.NodeInstanceProxy, default: {}}
