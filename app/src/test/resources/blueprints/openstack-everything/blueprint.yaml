# One of every kind, and every relationship. It needs the admin role, for the project.
tosca_definitions_version: cloudify_dsl_1_3

imports:
  - cloudify/types/types.yaml
  - plugin:cloudify-openstack-plugin?version=2.14.7

inputs:
  account: {}
  work: {}
  project: {}

dsl_definitions:
  account: &account {openstack_config: {get_input: account}}

node_templates:
  project:
    type: cloudify.openstack.nodes.Project
    properties:
      <<: *account
      resource_id: {get_input: project}
      users: [{name: demo, roles: [member]}]
      quota: {nova: {instances: 3}, neutron: {network: 4}, cinder: {volumes: 5}}

  network:
    type: cloudify.openstack.nodes.Network
    properties: {<<: *account, resource_id: "Zoë's (net) & co", network: {description: "Ours, 100%"}}
  router:
    type: cloudify.openstack.nodes.Router
    properties: {<<: *account, external_network: public}
  subnet:
    type: cloudify.openstack.nodes.Subnet
    properties: {<<: *account, subnet: {cidr: 10.1.0.0/24, ip_version: 4, enable_dhcp: false}}
    relationships:
      - {type: cloudify.relationships.contained_in, target: network}
      - {type: cloudify.openstack.subnet_connected_to_router, target: router}
  group:
    type: cloudify.openstack.nodes.SecurityGroup
    properties:
      <<: *account
      resource_id: web
      disable_default_egress_rules: true
      rules: [{port: 22}]
  port:
    type: cloudify.openstack.nodes.Port
    properties: {<<: *account, fixed_ip: 10.1.0.9}
    relationships:
      - {type: cloudify.relationships.contained_in, target: network}
      - {type: cloudify.openstack.port_connected_to_subnet, target: subnet}
      - {type: cloudify.openstack.port_connected_to_floating_ip, target: address}
  address:
    type: cloudify.openstack.nodes.FloatingIP
    properties: {<<: *account, floatingip: {floating_network_name: public}}

  key:
    type: cloudify.openstack.nodes.KeyPair
    properties: {<<: *account, private_key_path: {concat: [{get_input: work}, /keys/key.pem]}}
  image:
    type: cloudify.openstack.nodes.Image
    properties: {<<: *account, image: {disk_format: raw, container_format: bare, data: disk.raw, protected: true}}
  system:
    type: cloudify.openstack.nodes.Volume
    properties: {<<: *account, volume: {size: 1}, boot: true}
    relationships:
      - {type: cloudify.relationships.depends_on, target: image}
  server:
    type: cloudify.openstack.nodes.Server
    properties:
      <<: *account
      flavor: m1.tiny
      server: {meta: {rank: 1}, userdata: "#!/bin/sh\necho é"}
      agent_config: {install_method: none}
    relationships:
      - {type: cloudify.relationships.depends_on, target: system}
      - {type: cloudify.openstack.server_connected_to_keypair, target: key}
      - {type: cloudify.openstack.server_connected_to_port, target: port}
      - {type: cloudify.openstack.server_connected_to_security_group, target: group}
  data:
    type: cloudify.openstack.nodes.Volume
    properties: {<<: *account, volume: {size: 1}}
    relationships:
      - {type: cloudify.openstack.volume_attached_to_server, target: server}
