tosca_definitions_version: cloudify_dsl_1_3

description: A list of wines, for those who know the password.

imports:
  - cloudify/types/types.yaml
  - plugin:cloudify-proxy-plugin

inputs:
  host_deployment_id: {type: string}
  password: {type: string}

node_templates:
  host:
    type: cloudify.nodes.DeploymentProxy
    properties:
      inherit_outputs: [ip]
    interfaces:
      cloudify.interfaces.lifecycle:
        create: &host
          inputs:
            deployment_id: {get_input: host_deployment_id}
        start: *host

  database:
    type: cloudify.nodes.Database
    interfaces:
      cloudify.interfaces.lifecycle:
        start:
          implementation: scripts/start.py
          inputs:
            address: {get_attribute: [host, ip]}
            environment:
              PASSWORD: {get_input: password}
        stop: scripts/stop.py
    relationships:
      - {type: cloudify.relationships.depends_on, target: host}

outputs:
  url:
    value: {get_attribute: [database, url]}
