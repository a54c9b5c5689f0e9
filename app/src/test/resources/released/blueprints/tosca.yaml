tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    part:
      type: tosca.nodes.Root
      interfaces:
        Standard:
          operations: {create: step.sh, start: step.sh, delete: step.sh}
