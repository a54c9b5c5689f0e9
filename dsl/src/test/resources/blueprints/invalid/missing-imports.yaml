tosca_definitions_version: cloudify_dsl_1_3
imports:
  - absent.yaml
  - https://example.org/types.yaml
  - plugin:cloudify-aws-plugin
  - shop--blueprint:shop
node_templates:
  vm:
    type: defined.in.one.of.Those
    instances: {deploy: -1}
