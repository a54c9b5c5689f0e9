tosca_definitions_version: tosca_simple_yaml_1_0

node_types:
  Web:
    derived_from: WebServer
    properties:
      port: {type: PortDef}
      timeout: {type: scalar-unit.time, default: 5 minutes}
      mode: {type: strnig}

topology_template:
  node_templates:
    vm:
      type: Compute
      capabilites: {}
    web:
      type: Web
      properties:
        port: 70000
        mode: {get_input: mode}
      requirements:
        - host: vn
        - storage: vm
      interfaces:
        Standard:
          strat: start.sh
  outputs:
    address: {value: {get_attribute: [vm, public_adress]}}
