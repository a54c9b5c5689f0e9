tosca_definitions_version: cloudify_dsl_1_3
data_types:
  Endpoint:
    properties:
      host: {type: string}
      port: {type: integer, default: 80}
  Tree:
    properties:
      left: {type: Tree}
node_types:
  Service:
    properties:
      name: {type: strng}
      public: {type: boolean, default: 'no'}
      endpoint: {type: Endpoint}
node_templates:
  first:
    type: Service
    properties:
      nmae: first
      endpoint:
        port: http
  second:
    type: Servise
    properties: {anything: goes}
