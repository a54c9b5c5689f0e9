tosca_definitions_version: cloudify_dsl_1_3
description: Six operations in a row, of which each leaves a line in a file.
imports: [cloudify/types/types.yaml]

inputs:
  trace: {description: The file for the lines.}

node_types:
  Part:
    derived_from: cloudify.nodes.Root
    properties: {name: {type: string}}

dsl_definitions:
  inputs: &inputs
    trace: {get_input: trace}
    deployment: {get_sys: [deployment, id]}
    node: {get_property: [SELF, name]}
  lifecycle: &lifecycle
    cloudify.interfaces.lifecycle:
      create: {implementation: work.sh, inputs: {<<: *inputs, operation: create}}
      configure: {implementation: work.sh, inputs: {<<: *inputs, operation: configure}}
      start: {implementation: work.sh, inputs: {<<: *inputs, operation: start}}

node_templates:
  store:
    type: Part
    properties: {name: store}
    interfaces: *lifecycle
  web:
    type: Part
    properties: {name: web}
    interfaces: *lifecycle
    relationships: [{type: cloudify.relationships.depends_on, target: store}]
