tosca_definitions_version: tosca_simple_yaml_1_3

node_types:
  Priced:
    derived_from: tosca.nodes.Root
    properties:
      price: {type: string, constraints: [{pattern: '\d+\$'}]}

topology_template:
  node_templates:
    item:
      type: Priced
      properties: {price: 5$ each}
