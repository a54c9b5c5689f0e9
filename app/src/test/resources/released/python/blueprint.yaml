tosca_definitions_version: cloudify_dsl_1_5
imports: [cloudify/types/types.yaml, "plugin:tally-plugin"]
node_templates:
  counter: {type: tally.nodes.Counter}
workflows:
  rounds:
    mapping: rounds.py
    parameters:
      note: {type: string}
