# A database and two web servers, for simulations. Its plugin, `shop`, does not exist: a simulation
# needs none.
tosca_definitions_version: cloudify_dsl_1_3

imports:
  - cloudify/types/types.yaml

plugins:
  shop:
    executor: central_deployment_agent
    install: false

node_templates:
  database:
    type: cloudify.nodes.DBMS
    interfaces:
      cloudify.interfaces.lifecycle:
        create: shop.database.create
        configure: shop.database.configure
        start: shop.database.start
        stop: shop.database.stop

  web:
    type: cloudify.nodes.WebServer
    capabilities:
      scalable:
        properties:
          default_instances: 2
    interfaces:
      cloudify.interfaces.lifecycle:
        create: shop.web.create
        start:
          implementation: shop.web.start
          inputs:
            database_port: { get_attribute: [database, port] }
        stop: shop.web.stop
    relationships:
      - type: cloudify.relationships.connected_to
        target: database
        target_interfaces:
          cloudify.interfaces.relationship_lifecycle:
            establish: shop.database.grant

outputs:
  database_port:
    value: { get_attribute: [database, port] }
