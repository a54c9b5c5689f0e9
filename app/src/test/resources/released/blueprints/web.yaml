tosca_definitions_version: cloudify_dsl_1_5
imports: [cloudify/types/types.yaml, "plugin:cloudify-proxy-plugin"]
node_templates:
  database:
    type: cloudify.nodes.DeploymentProxy
    properties: {inherit_outputs: [size]}
    interfaces:
      cloudify.interfaces.lifecycle:
        create: {inputs: {deployment_id: database}}
outputs:
  size: {value: {get_attribute: [database, size]}}
