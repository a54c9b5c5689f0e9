tosca_definitions_version: cloudify_dsl_1_3
imports: [cloudify/types/types.yaml]
node_templates:
  vm:
    type: cloudify.nodes.Compute
    capabilities: {scalable: {properties: {default_instances: 4, max_instances: 3}}}
  db: {type: cloudify.nodes.Root}
  web:
    type: cloudify.nodes.Root
    relationships: [{type: cloudify.relationships.contained_in, target: vm}]
groups:
  tier:
    members: [web, db, cache]
    policies:
      watch: {type: cloudify.policies.types.threshold}
policies:
  scale: {type: cloudify.policies.scaling, targets: [tier, vm]}
