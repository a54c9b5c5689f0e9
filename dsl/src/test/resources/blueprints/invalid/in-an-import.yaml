tosca_definitions_version: cloudify_dsl_1_3
imports:
  - parts/types.yaml
  - parts/types.yaml
  - base--cloudify/types/types.yaml
node_types:
  Web: {}
node_templates:
  db: {type: Db, properties: {inherited_perhaps: 1}}
