# Three queues, which the application's own plugin looks after.
tosca_definitions_version: cloudify_dsl_1_3

imports:
  - cloudify/types/types.yaml

plugins:
  queues:
    executor: central_deployment_agent
    install: false

node_templates:
  queue:
    type: cloudify.nodes.Root
    capabilities:
      scalable:
        properties:
          default_instances: 3
    interfaces:
      cloudify.interfaces.lifecycle:
        create: queues.open
      maintenance:
        drain: queues.drain

outputs:
  addresses:
    value: { get_attributes_list: [queue, address] }
