tosca_definitions_version: cloudify_dsl_1_3
imports: [cloudify/types/types.yaml]
inputs:
  count: {default: '3'}
relationships:
  likes: {}
node_templates:
  db:
    type: cloudify.nodes.Root
    capabilities: {scalable: {properties: {default_instances: {get_input: count}}}}
  web:
    type: cloudify.nodes.Root
    relationships:
      - type: likes
        target: db
      - type: cloudify.relationships.connected_to
        target: db
        properties: {connection_type: one_to_one}
