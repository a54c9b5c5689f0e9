# bin/orrery installs this once after a build, to learn which classes a run loads.
tosca_definitions_version: cloudify_dsl_1_3

imports:
  - cloudify/types/types.yaml

inputs:
  port:
    type: integer

node_templates:
  first:
    type: cloudify.nodes.Root
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: create.sh
          inputs:
            port: {get_input: port}
  second:
    type: cloudify.nodes.Root
    instances:
      deploy: 2
    relationships:
      - type: cloudify.relationships.connected_to
        target: first
        source_interfaces:
          cloudify.interfaces.relationship_lifecycle:
            establish: establish.sh

outputs:
  address:
    value: {concat: [{get_attribute: [first, name]}, ":", {get_input: port}]}
