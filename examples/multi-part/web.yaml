tosca_definitions_version: cloudify_dsl_1_3

description: A page that shows what the database has, and follows it when it moves.

imports:
  - cloudify/types/types.yaml
  - plugin:cloudify-proxy-plugin

inputs:
  database_deployment_id: {type: string}

node_templates:
  database:
    type: cloudify.nodes.DeploymentProxy
    properties:
      inherit_outputs: [url]
      inherit_inputs: true
      on_change: restart
    interfaces:
      cloudify.interfaces.lifecycle:
        create: &database
          inputs:
            deployment_id: {get_input: database_deployment_id}
        start: *database

  page:
    type: cloudify.nodes.WebServer
    interfaces:
      cloudify.interfaces.lifecycle:
        start:
          implementation: scripts/start.py
          inputs:
            address: 127.0.0.1
            environment:
              DATABASE: {get_attribute: [database, url]}
              PASSWORD: {get_attribute: [database, proxy_deployment_inputs, password]}
        stop: scripts/stop.py
    relationships:
      - {type: cloudify.relationships.connected_to, target: database}

outputs:
  url:
    value: {get_attribute: [page, url]}
