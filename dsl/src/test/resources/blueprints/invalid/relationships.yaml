tosca_definitions_version: cloudify_dsl_1_3
imports: [cloudify/types/types.yaml]
node_templates:
  a:
    type: cloudify.nodes.Root
    relationships:
      - {type: cloudify.relationships.contained_in, target: b}
      - {type: cloudify.relationships.contained_in, target: c}
      - {type: connected_to, target: a}
  b:
    type: cloudify.nodes.Root
    relationships:
      - {type: cloudify.relationships.depends_on, target: a}
  c:
    type: cloudify.nodes.Root
  d:
    type: cloudify.nodes.Root
    relationships:
      - type: cloudify.relationships.depends_on_lifecycle_operation
        target: c
        properties: {operation: create}
