# The first deployment proxy. The utilities plugin gives the name DeploymentProxy to another type.

plugins:
  proxy: {executor: central_deployment_agent, package_name: cloudify-proxy-plugin, install: false}

node_types:
  cloudify.nodes.DeploymentProxy:
    derived_from: cloudify.nodes.Root
    properties:
      inherit_inputs: &off {default: false}
      inherit_outputs: {default: []}
      timeout: {default: 30}
      on_change: {default: ''} # Orrery's own
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: proxy.deployments.tasks.wait_for_deployment
          inputs: &other_deployment {deployment_id: &blank {default: ''}}
        start:
          implementation: proxy.deployments.tasks.inherit_deployment_attributes
          inputs: *other_deployment
        stop: proxy.deployments.tasks.cleanup
      cloudify.interfaces.validation:
        creation: proxy.deployments.tasks.create_validation

  cloudify.nodes.BlueprintDeployment:
    derived_from: cloudify.nodes.Root
    properties:
      blueprint_id: *blank
      inputs: {default: {}}
      use_existing_deployment: *off
      existing_deployment_id: *blank
      ignore_live_nodes_on_delete: *off
      on_change: *blank # Orrery's own
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: proxy.blueprints.tasks.create_deployment
          inputs: {deployment_inputs: *blank}
        start: proxy.deployments.tasks.install_deployment
        stop: proxy.deployments.tasks.uninstall_deployment
        delete: proxy.blueprints.tasks.delete_deployment
      cloudify.interfaces.validation:
        creation: proxy.blueprints.tasks.create_validation

relationships:
  cloudify.relationships.connected_to_proxy:
    derived_from: cloudify.relationships.connected_to
    source_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        postconfigure: proxy.deployments.tasks.get_outputs
