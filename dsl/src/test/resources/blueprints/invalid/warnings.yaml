tosca_definitions_version: cloudify_dsl_1_3
inputs:
  ports: {default: [22:22]}
  version: {default: 1.10}
  version: {default: '1.10'}
outputs:
  both: {value: [{get_input: ports}, {get_input: version}]}
