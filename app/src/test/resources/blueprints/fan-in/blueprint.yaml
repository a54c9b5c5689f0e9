tosca_definitions_version: cloudify_dsl_1_3

imports:
  - cloudify/types/types.yaml

node_templates:
  hub:
    type: cloudify.nodes.Root
    interfaces:
      cloudify.interfaces.lifecycle: {create: create.sh}
  spoke:
    type: cloudify.nodes.Root
    instances: {deploy: 200}
    relationships:
      - type: cloudify.relationships.connected_to
        target: hub
        target_interfaces:
          cloudify.interfaces.relationship_lifecycle: {establish: join.sh}
