tosca_definitions_version: cloudify_dsl_1_3
imports: [cloudify/types/types.yaml]
plugins:
  cloud: {executor: central_deployment_agent, install: false}
inputs:
  size: {default: small}
node_templates:
  vm:
    type: cloudify.nodes.Root
    interfaces:
      cloudify.interfaces.lifecycle:
        create: {implementation: cloud.create, inputs: {size: {get_input: size}}}
        start: {implementation: cloud.start, timeout: 600}
        delete: cloud.delete
      cloudify.interfaces.validation: {check_status: cloud.check}
  app:
    type: cloudify.nodes.Root
    interfaces:
      cloudify.interfaces.lifecycle:
        create: cloud.create
        update: cloud.update
        check_drift: cloud.drift
        delete: cloud.delete
    relationships:
      - type: cloudify.relationships.contained_in
        target: vm
        target_interfaces:
          cloudify.interfaces.relationship_lifecycle: {check_drift: cloud.drift, update: cloud.update}
  record:
    type: cloudify.nodes.Root
    interfaces:
      cloudify.interfaces.lifecycle: {create: cloud.create}
  daemon:
    type: cloudify.nodes.Root
    interfaces:
      cloudify.interfaces.lifecycle: {start: cloud.start, stop: cloud.stop}
