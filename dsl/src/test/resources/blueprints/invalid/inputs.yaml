tosca_definitions_version: cloudify_dsl_1_5
inputs:
  size:
    default: 9
    constraints:
      - in_range: [1, 5]
        error_message: we have five machines
      - at_most: 5
      - pattern: '('
  token: {hidden: true}
  names: {type: string, item_type: string, display: {rows: 2}}
