tosca_definitions_version: cloudify_dsl_1_3
imports: [cloudify/types/types.yaml]
inputs:
  port: {}
node_templates:
  web:
    type: cloudify.nodes.WebServer
    properties:
      port: {get_input: prot}
outputs:
  a: {value: {get_property: [web, potr]}}
  b: {value: {get_attribute: [SELF, ip]}}
  c: {value: {concat: [{get_attribute: [wbe, ip]}, {get_attribute: web}]}}
