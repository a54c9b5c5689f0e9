tosca_definitions_version: cloudify_dsl_1_5
imports: [cloudify/types/types.yaml]
inputs:
  password: {type: string}
  size: {type: integer, default: 1}
node_templates:
  database:
    type: cloudify.nodes.Root
    interfaces:
      cloudify.interfaces.lifecycle:
        create: &step
          implementation: step.sh
          inputs:
            note: {concat: [{get_secret: owner}, ":", {get_input: password}]}
        delete: *step
  replica:
    type: cloudify.nodes.Root
    relationships:
      - type: cloudify.relationships.connected_to
        target: database
        source_interfaces:
          cloudify.interfaces.relationship_lifecycle: {establish: link.sh}
outputs:
  login: {value: {get_attribute: [database, create]}}
  size: {value: {get_input: size}}
