tosca_definitions_version: cloudify_dsl_1_3
imports: [cloudify/types/types.yaml]
node_templates:
  database:
    type: cloudify.nodes.DBMS
  web:
    type: cloudify.nodes.WebServer
    relationships:
      - type: cloudify.relationships.connected_to
        target: databse
