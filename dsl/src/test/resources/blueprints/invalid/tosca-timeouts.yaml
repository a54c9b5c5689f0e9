tosca_definitions_version: tosca_simple_yaml_1_3

topology_template:
  node_templates:
    item:
      type: tosca.nodes.Root
      interfaces:
        Standard:
          operations:
            create: {implementation: {primary: tosca-timeouts.yaml, timeout: -1}}
            start: {implementation: {primary: tosca-timeouts.yaml, timeout: 4294967296}}
