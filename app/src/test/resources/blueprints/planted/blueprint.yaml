# No viewer gets a file's text, whatever it is: LEAK_comment
tosca_definitions_version: cloudify_dsl_1_5
imports: [cloudify/types/types.yaml]

inputs:
  apiToken: {}
  file_password: {}
  pin: {hidden: true, required: false}
  url: {}
  db_password: {default: LEAK_default}

node_types:
  app:
    derived_from: cloudify.nodes.Root
    properties:
      login: {default: {user: shop, password: LEAK_literal}}
      given: {default: {get_input: apiToken}}

node_templates:
  app:
    type: app
    interfaces:
      cloudify.interfaces.lifecycle:
        create: &print
          implementation: print.sh
          inputs:
            all:
              - {get_secret: shop}
              - {get_secret: [json, password]}
              - {get_input: apiToken}
              - {get_input: file_password}
              - {get_input: pin}
              - {get_input: url}
              - {get_input: db_password}
              - {get_property: [SELF, login]}
      ops:
        print: *print

workflows:
  again:
    mapping: default_workflows.cloudify.plugins.workflows.execute_operation
    parameters:
      operation: {default: ops.print}
      operation_kwargs: {default: {password: LEAK_workflowdefault}}

outputs:
  url: {value: {concat: [{get_input: url}, '?', {get_input: db_password}]}}
  login: {value: {get_property: [app, login]}}
  stored: {value: {get_attribute: [app, copy]}}

capabilities:
  token: {value: {get_input: apiToken}}
