tosca_definitions_version: cloudify_dsl_1_3
inputs:
  other: {}
