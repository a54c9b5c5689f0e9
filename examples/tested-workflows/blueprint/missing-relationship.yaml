# A planted bug: this is blueprint.yaml without the relationship from web to volume.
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

outputs:
  urls:
    value: { get_attributes_list: [web, url] }
  volumes:
    value: { get_attributes_list: [web, volume] }
