tosca_definitions_version: cloudify_dsl_1_3
imports: [cloudify/types/types.yaml]
node_templates:
  vm: {type: cloudify.nodes.Root}
deployment_settings:
  default_schedules:
    once: {workflow: install, since: '2030-02-31 18:00', count: 1}
