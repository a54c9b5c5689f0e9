tosca_definitions_version: cloudify_dsl_1_3

description: The parent, which makes a deployment of each part.

imports:
  - cloudify/types/types.yaml
  - plugin:cloudify-proxy-plugin

node_templates:
  host:
    type: cloudify.nodes.BlueprintDeployment
    properties:
      blueprint_id: cellar-host

  database:
    type: cloudify.nodes.BlueprintDeployment
    properties:
      blueprint_id: cellar-database
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          inputs:
            deployment_inputs:
              host_deployment_id: {get_attribute: [host, deployment_id]}
              password: {get_secret: cellar_password}
    relationships:
      - {type: cloudify.relationships.depends_on, target: host}

  web:
    type: cloudify.nodes.BlueprintDeployment
    properties:
      blueprint_id: cellar-web
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          inputs:
            deployment_inputs:
              database_deployment_id: {get_attribute: [database, deployment_id]}
    relationships:
      - {type: cloudify.relationships.depends_on, target: database}

outputs:
  url:
    value: {get_attribute: [web, outputs, url]}
