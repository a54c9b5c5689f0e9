tosca_definitions_version: cloudify_dsl_1_3
inputs:
  image:
    description: The image to boot
  flavor: {}
outputs:
  both: {value: [{get_input: image}, {get_input: flavor}]}
