tosca_definitions_version: cloudify_dsl_1_0
imports: [parts/newer.yaml]
description: Too early
inputs:
  node: {type: node_id}
outputs:
  greeting: {value: {concat: [hello]}}
