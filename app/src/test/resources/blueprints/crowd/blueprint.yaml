tosca_definitions_version: cloudify_dsl_1_3

imports:
  - cloudify/types/types.yaml

inputs:
  work: {type: string}

node_templates:
  member:
    type: cloudify.nodes.Root
    instances: {deploy: 120}
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: create.sh
          inputs: {work: {get_input: work}}
