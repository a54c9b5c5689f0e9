tosca_definitions_version: cloudify_dsl_1_3

description: Where the database runs. A real one would make a server; this one offers loopback.

imports:
  - cloudify/types/types.yaml

node_templates:
  machine:
    type: cloudify.nodes.Compute
    properties:
      ip: 127.0.0.1
      agent_config: {install_method: none}

outputs:
  ip:
    value: {get_attribute: [machine, ip]}
