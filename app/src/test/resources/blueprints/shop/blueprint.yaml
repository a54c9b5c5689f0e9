tosca_definitions_version: cloudify_dsl_1_3

imports:
  - cloudify/types/types.yaml

inputs:
  work: {type: string}
  port: {type: integer, default: 80}
  secure: {type: boolean, default: true}
  label: {type: string, default: plain}
  db_password: {type: string, default: ""}

dsl_definitions:
  step: &step
    implementation: step.sh
    inputs: {work: {get_input: work}}

node_templates:
  db:
    type: cloudify.nodes.Root
    interfaces: &lifecycle
      cloudify.interfaces.lifecycle: {create: *step, start: *step, stop: *step, delete: *step}
  web:
    type: cloudify.nodes.Root
    interfaces: *lifecycle
    relationships:
      - type: cloudify.relationships.connected_to
        target: db
        source_interfaces:
          cloudify.interfaces.relationship_lifecycle: {preconfigure: *step}
        target_interfaces:
          cloudify.interfaces.relationship_lifecycle: {establish: *step}

outputs:
  port: {value: {get_input: port}}
  secure: {value: {get_input: secure}}
  label: {value: {get_input: label}}
  db: {value: {get_attribute: [db, start]}}

capabilities:
  address: {value: {concat: ["db:", {get_input: port}]}}
