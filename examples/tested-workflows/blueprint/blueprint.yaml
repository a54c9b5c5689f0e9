# Three web servers, as real processes on 127.0.0.1, that keep their files on one volume.
tosca_definitions_version: cloudify_dsl_1_5

imports:
  - cloudify/types/types.yaml
  - types.yaml

node_templates:
  volume:
    type: Volume

  web:
    type: Web
    capabilities: { scalable: { properties: { default_instances: 3 } } }
    relationships:
      - { type: cloudify.relationships.depends_on, target: volume }

outputs:
  urls:
    value: { get_attributes_list: [web, url] }
  volumes:
    value: { get_attributes_list: [web, volume] }
