tosca_definitions_version: cloudify_dsl_1_3

imports:
  - cloudify/types/types.yaml
  - plugin:cloudify-openstack-plugin

inputs:
  account: {}

dsl_definitions:
  account: &account {client_config: {get_input: account}}

node_templates:
  public:
    type: cloudify.nodes.openstack.Network
    properties: {<<: *account, use_external_resource: true, resource_config: {name: public}}
  network:
    type: cloudify.nodes.openstack.Network
    properties: {<<: *account, resource_config: {name: inside}}
  router:
    type: cloudify.nodes.openstack.Router
    properties: *account
    relationships:
      - {type: cloudify.relationships.connected_to, target: public}
  subnet:
    type: cloudify.nodes.openstack.Subnet
    properties: {<<: *account, resource_config: {cidr: 10.3.0.0/24, ip_version: '4', enable_dhcp: false}}
    relationships:
      - {type: cloudify.relationships.contained_in, target: network}
      - {type: cloudify.relationships.openstack.subnet_connected_to_router, target: router}
  group:
    type: cloudify.nodes.openstack.SecurityGroup
    properties:
      <<: *account
      resource_config: {name: web}
      security_group_rules:
        - {direction: ingress, protocol: tcp, port_range_min: 80, port_range_max: 80, remote_ip_prefix: 0.0.0.0/0}
  ping:
    type: cloudify.nodes.openstack.SecurityGroupRule
    properties: {<<: *account, resource_config: {direction: ingress, protocol: icmp}}
    relationships:
      - {type: cloudify.relationships.connected_to, target: group}
  address:
    type: cloudify.nodes.openstack.FloatingIP
    properties: *account
    relationships:
      - {type: cloudify.relationships.connected_to, target: public}
  key:
    type: cloudify.nodes.openstack.KeyPair
    properties: *account
  server:
    type: cloudify.nodes.openstack.Server
    properties:
      <<: *account
      use_public_ip: true
      resource_config: {name: third, image_id: tiny, flavor_id: m1.tiny, kwargs: {description: Of the third generation}}
      agent_config: {install_method: none}
    relationships:
      - {type: cloudify.relationships.connected_to, target: network}
      - {type: cloudify.relationships.depends_on, target: subnet}
      - {type: cloudify.relationships.openstack.server_connected_to_keypair, target: key}
      - {type: cloudify.relationships.openstack.server_connected_to_security_group, target: group}
      - {type: cloudify.relationships.openstack.server_connected_to_floating_ip, target: address}
  second_address:
    type: cloudify.nodes.openstack.FloatingIP
    properties: {<<: *account, resource_config: {floating_network_name: public}}
  late_port:
    type: cloudify.nodes.openstack.Port
    properties: *account
    relationships:
      - {type: cloudify.relationships.contained_in, target: network}
      - {type: cloudify.relationships.openstack.port_connected_to_server, target: server}
      - {type: cloudify.relationships.openstack.port_connected_to_floating_ip, target: second_address}
  volume:
    type: cloudify.nodes.openstack.Volume
    properties: {<<: *account, resource_config: {size: 1}}
    relationships:
      - {type: cloudify.relationships.openstack.volume_attached_to_server, target: server}
