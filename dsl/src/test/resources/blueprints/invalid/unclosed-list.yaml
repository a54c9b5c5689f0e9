tosca_definitions_version: cloudify_dsl_1_3
inputs:
  ports:
    default: [80, 443
  host: {}
