tosca_definitions_version: cloudify_dsl_1_3
imports: [cloudify/types/types.yaml]
inputs:
  ports: {default: [80]}
node_templates:
  a: {type: cloudify.nodes.WebServer, properties: {port: {get_property: [b, port]}}}
  b: {type: cloudify.nodes.WebServer, properties: {port: {get_property: [a, port]}}}
outputs:
  second: {value: {get_input: [ports, 1]}}
  late: {value: {get_input: {get_secret: name}}}
