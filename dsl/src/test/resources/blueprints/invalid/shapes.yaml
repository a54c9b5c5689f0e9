tosca_definitions_version: cloudify_dsl_1_3
imports: [cloudify/types/types.yaml]
inputs:
  port: 80
node_template:
  vm:
    typ: cloudify.nodes.Compute
    cloudify.interfaces.lifecycle:
      create: create.sh
  web:
    type: cloudify.nodes.WebServer
    properties:
      interfaces: {}
    relationships:
      type: cloudify.relationships.contained_in
  on:
    type: cloudify.nodes.Root
outputs:
  url:
    description: 8080
