# Web servers on a network of their own, each with a floating IP, and no credential in the file:
# the account comes from OS_* variables or clouds.yaml.
tosca_definitions_version: cloudify_dsl_1_3

imports:
  - cloudify/types/types.yaml
  - plugin:cloudify-openstack-plugin

inputs:
  image: {type: string, description: The name or id of the image to boot.}
  flavor: {type: string, description: The name or id of the flavor.}
  external_network: {type: string, default: public}
  key_file: {type: string, default: ~/.ssh/orrery-example, description: Where to write the new private key.}

node_templates:
  network:
    type: cloudify.openstack.nodes.Network

  router:
    type: cloudify.openstack.nodes.Router
    properties:
      external_network: {get_input: external_network}

  subnet:
    type: cloudify.openstack.nodes.Subnet
    properties:
      subnet: {cidr: 10.20.0.0/24}
    relationships:
      - {type: cloudify.relationships.contained_in, target: network}
      - {type: cloudify.openstack.subnet_connected_to_router, target: router}

  firewall:
    type: cloudify.openstack.nodes.SecurityGroup
    properties:
      rules: [{port: 22}, {port: 443}]

  key:
    type: cloudify.openstack.nodes.KeyPair
    properties:
      private_key_path: {get_input: key_file}

  port:
    type: cloudify.openstack.nodes.Port
    relationships:
      - {type: cloudify.relationships.connected_to, target: network}
      - {type: cloudify.openstack.port_connected_to_subnet, target: subnet}
      - {type: cloudify.openstack.port_connected_to_security_group, target: firewall}

  address:
    type: cloudify.openstack.nodes.FloatingIP
    properties:
      floatingip: {floating_network_name: {get_input: external_network}}

  server:
    type: cloudify.openstack.nodes.Server
    properties:
      image: {get_input: image}
      flavor: {get_input: flavor}
      agent_config: {install_method: none}
    relationships:
      - {type: cloudify.openstack.server_connected_to_keypair, target: key}
      - {type: cloudify.openstack.server_connected_to_port, target: port}
      - {type: cloudify.openstack.server_connected_to_floating_ip, target: address}

groups:
  web:
    members: [server, port, address]

policies:
  web:
    type: cloudify.policies.scaling
    properties: {default_instances: 1}
    targets: [web]

outputs:
  addresses:
    value: {get_attributes_list: [address, floating_ip_address]}
