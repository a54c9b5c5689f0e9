tosca_definitions_version: cloudify_dsl_1_5

description: Leases two addresses with a Python plugin.

imports:
  - cloudify/types/types.yaml
  - plugin:address-pool-plugin?version=>=1.0

inputs:
  pool: {type: string, description: The file that holds the leases.}

node_templates:
  web_address: &address
    type: pool.nodes.Address
    properties:
      pool: {get_input: pool}
  database_address: *address

outputs:
  web: {value: {get_attribute: [web_address, address]}}
  database: {value: {get_attribute: [database_address, address]}}
