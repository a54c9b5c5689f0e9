# The OpenStack plugin from 3.0 on. check_status and heal are Orrery's own.

dsl_definitions:
  values:
    - &map {default: {}}
    - &items {default: []}
    - &any {required: false}
    - &text {type: string, required: false}
    - &blank {type: string, default: ''}
    - &number {type: integer, required: false}
    - &flag {type: boolean, required: false}
    - &off {type: boolean, default: false}
  properties:
    - &client {client_config: {type: cloudify.types.openstack.ClientConfig, required: false}}
    - &resource
      <<: *client
      use_external_resource: *off
      create_if_missing: *off # since 3.1
    - &unnamed {id: *text, kwargs: *map}
    - &named {<<: *unnamed, name: *blank}
  inputs:
    - &args {args: *map}
    - &query {query: *map}
    - &source_id {default: {get_attribute: [SOURCE, id]}}
    - &target_id {default: {get_attribute: [TARGET, id]}}
    - &address {default: {get_attribute: [TARGET, floating_ip_address]}}
    - &cidr {default: {get_property: [TARGET, resource_config, cidr]}}
    - &access {access_type: {default: ip}, access_level: {default: rw}}

plugins:
  openstack:
    {executor: central_deployment_agent, package_name: cloudify-openstack-plugin, install: false}

data_types:
  cloudify.types.openstack.ClientConfig:
    properties:
      auth_url: *text
      username: *text
      password: *text
      project_name: *text
      tenant_name: *text
      region_name: *text
      user_domain_id: *text
      user_domain_name: *text
      project_domain_id: *text
      project_domain_name: *text
      kwargs: *map
      logging: {type: cloudify.types.openstack.Logging, required: false} # since 3.2.5
      insecure: *off # since 3.2.9
      ca_cert: *text # since 3.2.9
  cloudify.types.openstack.Logging: # since 3.2.5
    properties:
      use_cfy_logger: {type: boolean, default: true}
      groups: {type: cloudify.types.openstack.logging.Groups, required: false}
      loggers: *any
  cloudify.types.openstack.logging.Groups: # since 3.2.5
    properties:
      openstack: *text
  cloudify.types.openstack.Network:
    properties:
      <<: *named
      admin_state_up: {type: boolean, default: true}
  cloudify.types.openstack.Subnet:
    properties:
      <<: *named
      network_id: *text
      cidr: *text
      ip_version: *text
      prefixlen: *number
      gateway_ip: *text
      enable_dhcp: *flag
      dns_nameservers: *any
      allocation_pools: *any
      host_routes: *any
      ipv6_address_mode: *text
      ipv6_ra_mode: *text
  cloudify.types.openstack.Router:
    properties:
      <<: *named
  cloudify.types.openstack.Port:
    properties:
      <<: *named
      network_id: *text
      fixed_ips: *any
      security_groups: *any
      allowed_address_pairs: *items
      device_id: *text
      device_owner: *text
  cloudify.types.openstack.FloatingIP:
    properties:
      <<: *unnamed
      description: *text
      floating_network_id: *text
      floating_network_name: *text
      floating_ip_address: *text
      fixed_ip_address: *text
      port_id: *text
      subnet_id: *text
      dns_domain: *text
      dns_name: *text
  cloudify.types.openstack.SecurityGroup:
    properties:
      <<: *named
      description: *text
  cloudify.types.openstack.SecurityGroupRule:
    properties:
      <<: *unnamed
      security_group_id: *text
      direction: *text
      protocol: *text
      port_range_min: *number
      port_range_max: *number
      remote_ip_prefix: *text
      remote_group_id: *text
  cloudify.types.openstack.RBACPolicy:
    properties:
      id: *text
      action: *text
      object_type: *text
      object_id: *text
      target_tenant: *text
  cloudify.types.openstack.Server:
    properties:
      <<: *named
      description: *text
      image_id: *text
      flavor_id: *text
      key_name: *text
      availability_zone: *text
      user_data: *text
      metadata: *map
      networks: *items
      security_groups: *items
  cloudify.types.openstack.KeyPair:
    properties:
      <<: *named
      public_key: *text
  cloudify.types.openstack.Image:
    properties:
      <<: *named
      disk_format: *text
      container_format: *text
      tags: *items
  cloudify.types.openstack.ServerGroup:
    properties:
      <<: *named
      policies: *any
  cloudify.types.openstack.HostAggregate:
    properties:
      name: *blank
      id: *text
      availability_zone: *text
  cloudify.types.openstack.Flavor:
    properties:
      <<: *named
      vcpus: *number
      ram: *number
      disk: *number
  cloudify.types.openstack.Volume:
    properties:
      <<: *named
      description: *text
      size: *number
      volume_type: *text
      availability_zone: *text
      imageRef: *text
      snapshot_id: *text
      project_id: *text
  cloudify.types.openstack.VolumeType:
    properties:
      <<: *named
      description: *text
      project_id: *text
      extra_specs: *map
  cloudify.types.openstack.Project:
    properties:
      <<: *named
      description: *text
      domain_id: *text
      parent_id: *text
      is_domain: *flag
      tags: *items
  cloudify.types.openstack.User:
    properties:
      <<: *named
      password: *text
      email: *text
      enabled: *flag
      domain_id: *text
      default_project_id: *text
  cloudify.types.openstack.Group: # since 3.2.11
    properties:
      <<: *named
      description: *text
      domain_id: *text
  cloudify.types.openstack.Role: # since 3.2.11
    properties:
      <<: *named
      description: *text
      domain_id: *text
  cloudify.types.openstack.ZoneType: # since 3.2.14
    properties:
      name: *blank
      kwargs: *map
      description: *text
      type: *text
      ttl: *number
      masters: *text
      attributes: *map
      email: {type: string}
  cloudify.types.openstack.RecordSetType: # since 3.2.14
    properties:
      name: *blank
      kwargs: *map
      description: *text
      type: *text
      ttl: *number
      records: *items
      zone_id: {type: string}
  cloudify.types.openstack.SharedFileSystem: # since 3.2.19
    properties:
      <<: *named
      description: *text
      share_type: *text
      volume_type: *text
      share_network: *text
      size: {type: integer}
      share_proto: {type: string}
  cloudify.types.openstack.NetworkShare: # since 3.2.19
    properties:
      <<: *named
      description: *text
      neutron_net_id: *text
      neutron_subnet_id: *text
      availability_zone: *text

node_types:
  cloudify.nodes.openstack.NetworkBase:
    derived_from: cloudify.nodes.Network
    properties: *resource

  cloudify.nodes.openstack.Network:
    derived_from: cloudify.nodes.openstack.NetworkBase
    properties:
      resource_config: {type: cloudify.types.openstack.Network}
    interfaces:
      cloudify.interfaces.lifecycle:
        create: openstack.openstack_plugin.resources.network.network.create
        delete: openstack.openstack_plugin.resources.network.network.delete
      cloudify.interfaces.validation:
        creation: openstack.openstack_plugin.resources.network.network.creation_validation
        check_status: openstack.openstack_plugin.resources.network.network.check_status
      cloudify.interfaces.operations:
        update:
          implementation: openstack.openstack_plugin.resources.network.network.update
          inputs: *args
        list:
          implementation: openstack.openstack_plugin.resources.network.network.list_networks
          inputs: *query

  cloudify.nodes.openstack.Subnet:
    derived_from: cloudify.nodes.openstack.NetworkBase
    properties:
      resource_config: {type: cloudify.types.openstack.Subnet}
    interfaces:
      cloudify.interfaces.lifecycle:
        create: openstack.openstack_plugin.resources.network.subnet.create
        delete: openstack.openstack_plugin.resources.network.subnet.delete
      cloudify.interfaces.validation:
        creation: openstack.openstack_plugin.resources.network.subnet.creation_validation
        check_status: openstack.openstack_plugin.resources.network.subnet.check_status
      cloudify.interfaces.operations:
        update:
          implementation: openstack.openstack_plugin.resources.network.subnet.update
          inputs: *args
        list:
          implementation: openstack.openstack_plugin.resources.network.subnet.list_subnets
          inputs: *query

  cloudify.nodes.openstack.Router:
    derived_from: cloudify.nodes.Router
    properties:
      <<: *resource
      resource_config: {type: cloudify.types.openstack.Router}
      external_network: *blank
    interfaces:
      cloudify.interfaces.lifecycle:
        create: openstack.openstack_plugin.resources.network.router.create
        start:
          implementation: openstack.openstack_plugin.resources.network.router.start
          inputs: {routes: *items}
        stop: openstack.openstack_plugin.resources.network.router.stop
        delete: openstack.openstack_plugin.resources.network.router.delete
      cloudify.interfaces.validation:
        creation: openstack.openstack_plugin.resources.network.router.creation_validation
        check_status: openstack.openstack_plugin.resources.network.router.check_status
      cloudify.interfaces.operations:
        update:
          implementation: openstack.openstack_plugin.resources.network.router.update
          inputs: *args
        list:
          implementation: openstack.openstack_plugin.resources.network.router.list_routers
          inputs: *query

  cloudify.nodes.openstack.Port:
    derived_from: cloudify.nodes.Port
    properties:
      <<: *resource
      resource_config: {type: cloudify.types.openstack.Port}
      fixed_ip: *blank
    interfaces:
      cloudify.interfaces.lifecycle:
        create: openstack.openstack_plugin.resources.network.port.create
        delete: openstack.openstack_plugin.resources.network.port.delete
      cloudify.interfaces.validation:
        creation: openstack.openstack_plugin.resources.network.port.creation_validation
        check_status: openstack.openstack_plugin.resources.network.port.check_status
      cloudify.interfaces.operations:
        update:
          implementation: openstack.openstack_plugin.resources.network.port.update
          inputs: *args
        list:
          implementation: openstack.openstack_plugin.resources.network.port.list_ports
          inputs: *query

  cloudify.nodes.openstack.FloatingIP:
    derived_from: cloudify.nodes.VirtualIP
    properties:
      <<: *resource
      resource_config: {type: cloudify.types.openstack.FloatingIP}
      allow_reallocation: *off
    interfaces:
      cloudify.interfaces.lifecycle:
        create: openstack.openstack_plugin.resources.network.floating_ip.create
        delete: openstack.openstack_plugin.resources.network.floating_ip.delete
      cloudify.interfaces.validation:
        creation: openstack.openstack_plugin.resources.network.floating_ip.creation_validation
        check_status: openstack.openstack_plugin.resources.network.floating_ip.check_status
      cloudify.interfaces.operations:
        update:
          implementation: openstack.openstack_plugin.resources.network.floating_ip.update
          inputs: *args
        list:
          implementation: openstack.openstack_plugin.resources.network.floating_ip.list_floating_ips
          inputs: *query

  cloudify.nodes.openstack.SecurityGroup:
    derived_from: cloudify.nodes.SecurityGroup
    properties:
      <<: *resource
      resource_config: {type: cloudify.types.openstack.SecurityGroup}
      disable_default_egress_rules: *off
      security_group_rules: *items
    interfaces:
      cloudify.interfaces.lifecycle:
        create: openstack.openstack_plugin.resources.network.security_group.create
        configure:
          implementation: openstack.openstack_plugin.resources.network.security_group.configure
          inputs: {security_group_rules: {default: {get_property: [SELF, security_group_rules]}}}
        delete: openstack.openstack_plugin.resources.network.security_group.delete
      cloudify.interfaces.validation:
        creation: openstack.openstack_plugin.resources.network.security_group.creation_validation
        check_status: openstack.openstack_plugin.resources.network.security_group.check_status
      cloudify.interfaces.operations:
        update:
          implementation: openstack.openstack_plugin.resources.network.security_group.update
          inputs: *args
        list:
          implementation: openstack.openstack_plugin.resources.network.security_group.list_security_groups
          inputs: *query

  cloudify.nodes.openstack.SecurityGroupRule:
    derived_from: cloudify.nodes.SecurityGroup
    properties:
      <<: *resource
      resource_config: {type: cloudify.types.openstack.SecurityGroupRule}
    interfaces:
      cloudify.interfaces.lifecycle:
        create: openstack.openstack_plugin.resources.network.security_group_rule.create
        delete: openstack.openstack_plugin.resources.network.security_group_rule.delete
      cloudify.interfaces.validation:
        creation: openstack.openstack_plugin.resources.network.security_group_rule.creation_validation
        check_status: openstack.openstack_plugin.resources.network.security_group_rule.check_status
      cloudify.interfaces.operations:
        list:
          implementation: openstack.openstack_plugin.resources.network.security_group_rule.list_security_group_rules
          inputs: *query

  cloudify.nodes.openstack.RBACPolicy:
    derived_from: cloudify.nodes.Root
    properties:
      <<: *resource
      resource_config: {type: cloudify.types.openstack.RBACPolicy}
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: openstack.openstack_plugin.resources.network.rbac_policy.create
          inputs: *args
        delete: openstack.openstack_plugin.resources.network.rbac_policy.delete
      cloudify.interfaces.validation:
        creation: openstack.openstack_plugin.resources.network.rbac_policy.creation_validation
      cloudify.interfaces.operations:
        update:
          implementation: openstack.openstack_plugin.resources.network.rbac_policy.update
          inputs: *args
        list:
          implementation: openstack.openstack_plugin.resources.network.rbac_policy.list_rbac_policies
          inputs: *query
        find_and_delete:
          implementation: openstack.openstack_plugin.resources.network.rbac_policy.find_and_delete
          inputs: *args

  cloudify.nodes.openstack.Server:
    derived_from: cloudify.nodes.Compute
    properties:
      <<: *resource
      resource_config: {type: cloudify.types.openstack.Server}
      image: *blank
      flavor: *blank
      use_password: *off
      use_public_ip: *off
      use_ipv6_ip: *off
      encode_user_data: {type: boolean, default: true} # since 3.2.15
    interfaces:
      cloudify.interfaces.lifecycle:
        create: openstack.openstack_plugin.resources.compute.server.create
        configure: openstack.openstack_plugin.resources.compute.server.configure
        heal: openstack.openstack_plugin.resources.compute.server.heal
        stop: openstack.openstack_plugin.resources.compute.server.stop
        reboot:
          implementation: openstack.openstack_plugin.resources.compute.server.reboot
          inputs: {reboot_type: {type: string, default: soft}}
        delete: openstack.openstack_plugin.resources.compute.server.delete
      cloudify.interfaces.validation:
        creation: openstack.openstack_plugin.resources.compute.server.creation_validation
        check_status: openstack.openstack_plugin.resources.compute.server.check_status
      cloudify.interfaces.operations:
        update:
          implementation: openstack.openstack_plugin.resources.compute.server.update
          inputs: *args
        list:
          implementation: openstack.openstack_plugin.resources.compute.server.list_servers
          inputs: {<<: *query, all_projects: *off, details: {default: true}}
      cloudify.interfaces.freeze:
        suspend: openstack.openstack_plugin.resources.compute.server.suspend
        resume: openstack.openstack_plugin.resources.compute.server.resume
      cloudify.interfaces.snapshot:
        create: openstack.openstack_plugin.resources.compute.server.snapshot_create
        apply: openstack.openstack_plugin.resources.compute.server.snapshot_apply
        delete: openstack.openstack_plugin.resources.compute.server.snapshot_delete

  cloudify.nodes.openstack.WindowsServer:
    derived_from: cloudify.nodes.openstack.Server
    properties:
      os_family: {type: string, default: windows}
      agent_config: {type: cloudify.datatypes.AgentConfig, default: {port: 5985}}

  cloudify.nodes.openstack.KeyPair:
    derived_from: cloudify.nodes.Root
    properties:
      <<: *resource
      resource_config: {type: cloudify.types.openstack.KeyPair}
      private_key: *text # since 3.3
    interfaces:
      cloudify.interfaces.lifecycle:
        create: openstack.openstack_plugin.resources.compute.keypair.create
        heal: openstack.openstack_plugin.resources.compute.keypair.heal
        delete: openstack.openstack_plugin.resources.compute.keypair.delete
      cloudify.interfaces.validation:
        creation: openstack.openstack_plugin.resources.compute.keypair.creation_validation
        check_status: openstack.openstack_plugin.resources.compute.keypair.check_status
      cloudify.interfaces.operations:
        list: openstack.openstack_plugin.resources.compute.keypair.list_keypairs

  cloudify.nodes.openstack.Image:
    derived_from: cloudify.nodes.Root
    properties:
      <<: *resource
      resource_config: {type: cloudify.types.openstack.Image}
      image_url: *blank
    interfaces:
      cloudify.interfaces.lifecycle:
        create: openstack.openstack_plugin.resources.compute.image.create
        start: openstack.openstack_plugin.resources.compute.image.start
        delete: openstack.openstack_plugin.resources.compute.image.delete
      cloudify.interfaces.validation:
        creation: openstack.openstack_plugin.resources.compute.image.creation_validation
        check_status: openstack.openstack_plugin.resources.compute.image.check_status
      cloudify.interfaces.operations:
        update:
          implementation: openstack.openstack_plugin.resources.compute.image.update
          inputs: *args
        list:
          implementation: openstack.openstack_plugin.resources.compute.image.list_images
          inputs: *query

  cloudify.nodes.openstack.ServerGroup:
    derived_from: cloudify.nodes.Root
    properties:
      <<: *resource
      resource_config: {type: cloudify.types.openstack.ServerGroup}
    interfaces:
      cloudify.interfaces.lifecycle:
        create: openstack.openstack_plugin.resources.compute.server_group.create
        delete: openstack.openstack_plugin.resources.compute.server_group.delete
      cloudify.interfaces.validation:
        creation: openstack.openstack_plugin.resources.compute.server_group.creation_validation
      cloudify.interfaces.operations:
        list:
          implementation: openstack.openstack_plugin.resources.compute.server_group.list_server_groups
          inputs: *query

  cloudify.nodes.openstack.HostAggregate:
    derived_from: cloudify.nodes.Root
    properties:
      <<: *resource
      resource_config: {type: cloudify.types.openstack.HostAggregate}
      metadata: *map
      hosts: *items
    interfaces:
      cloudify.interfaces.lifecycle:
        create: openstack.openstack_plugin.resources.compute.host_aggregate.create
        configure: openstack.openstack_plugin.resources.compute.host_aggregate.configure
        delete: openstack.openstack_plugin.resources.compute.host_aggregate.delete
      cloudify.interfaces.operations:
        update:
          implementation: openstack.openstack_plugin.resources.compute.host_aggregate.update
          inputs: *args
        list: openstack.openstack_plugin.resources.compute.host_aggregate.list_aggregates
        add_hosts:
          implementation: openstack.openstack_plugin.resources.compute.host_aggregate.add_hosts
          inputs: {hosts: *items}
        remove_hosts:
          implementation: openstack.openstack_plugin.resources.compute.host_aggregate.remove_hosts
          inputs: {hosts: *items}

  cloudify.nodes.openstack.Flavor:
    derived_from: cloudify.nodes.Root
    properties:
      <<: *resource
      resource_config: {type: cloudify.types.openstack.Flavor}
      extra_specs: *map
      tenants: *items
    interfaces:
      cloudify.interfaces.lifecycle:
        create: openstack.openstack_plugin.resources.compute.flavor.create
        delete: openstack.openstack_plugin.resources.compute.flavor.delete
      cloudify.interfaces.operations:
        update:
          implementation: openstack.openstack_plugin.resources.compute.flavor.update
          inputs: *args
        list:
          implementation: openstack.openstack_plugin.resources.compute.flavor.list_flavors
          inputs: {<<: *query, details: {default: true}}

  cloudify.nodes.openstack.Volume:
    derived_from: cloudify.nodes.Root
    properties:
      <<: *resource
      resource_config: {type: cloudify.types.openstack.Volume}
      device_name: {type: string, default: auto}
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: openstack.openstack_plugin.resources.volume.volume.create
          inputs: *args
        start: openstack.openstack_plugin.resources.volume.volume.start
        delete: openstack.openstack_plugin.resources.volume.volume.delete
      cloudify.interfaces.validation:
        creation: openstack.openstack_plugin.resources.volume.volume.creation_validation
        check_status: openstack.openstack_plugin.resources.volume.volume.check_status
      cloudify.interfaces.operations:
        list:
          implementation: openstack.openstack_plugin.resources.volume.volume.list_volumes
          inputs: *query
      cloudify.interfaces.snapshot:
        create: openstack.openstack_plugin.resources.volume.volume.snapshot_create
        apply: openstack.openstack_plugin.resources.volume.volume.snapshot_apply
        delete: openstack.openstack_plugin.resources.volume.volume.snapshot_delete

  cloudify.nodes.openstack.VolumeType:
    derived_from: cloudify.nodes.Root
    properties:
      <<: *resource
      resource_config: {type: cloudify.types.openstack.VolumeType}
    interfaces:
      cloudify.interfaces.lifecycle:
        create: openstack.openstack_plugin.resources.volume.volume_type.create
        delete: openstack.openstack_plugin.resources.volume.volume_type.delete

  cloudify.nodes.openstack.Project:
    derived_from: cloudify.nodes.Root
    properties:
      <<: *resource
      resource_config: {type: cloudify.types.openstack.Project}
      users: *items
      groups: *items # since 3.2.11
      quota: *map
    interfaces:
      cloudify.interfaces.lifecycle:
        create: openstack.openstack_plugin.resources.identity.project.create
        start:
          implementation: openstack.openstack_plugin.resources.identity.project.start
          inputs: {quota_dict: *map}
        delete: openstack.openstack_plugin.resources.identity.project.delete
      cloudify.interfaces.validation:
        creation: openstack.openstack_plugin.resources.identity.project.creation_validation
        check_status: openstack.openstack_plugin.resources.identity.project.check_status
      cloudify.interfaces.operations:
        list:
          implementation: openstack.openstack_plugin.resources.identity.project.list_projects
          inputs: *query
        update_project:
          implementation: openstack.openstack_plugin.resources.identity.project.update
          inputs: *args
        get_quota: openstack.openstack_plugin.resources.identity.project.get_project_quota
        update_quota:
          implementation: openstack.openstack_plugin.resources.identity.project.update_project_quota
          inputs: {quota: *map}

  cloudify.nodes.openstack.User:
    derived_from: cloudify.nodes.Root
    properties:
      <<: *resource
      resource_config: {type: cloudify.types.openstack.User}
    interfaces:
      cloudify.interfaces.lifecycle:
        create: openstack.openstack_plugin.resources.identity.user.create
        delete: openstack.openstack_plugin.resources.identity.user.delete
      cloudify.interfaces.operations:
        update:
          implementation: openstack.openstack_plugin.resources.identity.user.update
          inputs: *args
        list:
          implementation: openstack.openstack_plugin.resources.identity.user.list_users
          inputs: *query

  cloudify.nodes.openstack.Group: # since 3.2.11
    derived_from: cloudify.nodes.Root
    properties:
      <<: *resource
      resource_config: {type: cloudify.types.openstack.Group}
    interfaces:
      cloudify.interfaces.lifecycle:
        create: openstack.openstack_plugin.resources.identity.group.create
        delete: openstack.openstack_plugin.resources.identity.group.delete
      cloudify.interfaces.operations:
        update:
          implementation: openstack.openstack_plugin.resources.identity.group.update
          inputs: *args
        list:
          implementation: openstack.openstack_plugin.resources.identity.group.list_groups
          inputs: *query

  cloudify.nodes.openstack.Role: # since 3.2.11
    derived_from: cloudify.nodes.Root
    properties:
      <<: *resource
      resource_config: {type: cloudify.types.openstack.Role}
    interfaces:
      cloudify.interfaces.lifecycle:
        create: openstack.openstack_plugin.resources.identity.role.create
        delete: openstack.openstack_plugin.resources.identity.role.delete
      cloudify.interfaces.operations:
        update:
          implementation: openstack.openstack_plugin.resources.identity.role.update
          inputs: *args
        list:
          implementation: openstack.openstack_plugin.resources.identity.role.list_roles
          inputs: *query

  cloudify.nodes.openstack.Zone: # since 3.2.14
    derived_from: cloudify.nodes.Root
    properties:
      <<: *client
      resource_config: {type: cloudify.types.openstack.ZoneType}
    interfaces:
      cloudify.interfaces.lifecycle:
        create: openstack.openstack_plugin.resources.dns_service.zone.create
        delete: openstack.openstack_plugin.resources.dns_service.zone.delete

  cloudify.nodes.openstack.RecordSet: # since 3.2.14
    derived_from: cloudify.nodes.Root
    properties:
      <<: *client
      resource_config: {type: cloudify.types.openstack.RecordSetType}
    interfaces:
      cloudify.interfaces.lifecycle:
        create: openstack.openstack_plugin.resources.dns_service.record_set.create
        delete: openstack.openstack_plugin.resources.dns_service.record_set.delete

  cloudify.nodes.openstack.SharedFileSystem: # since 3.2.19
    derived_from: cloudify.nodes.Root
    properties:
      <<: *client
      resource_config: {type: cloudify.types.openstack.SharedFileSystem}
    interfaces:
      cloudify.interfaces.lifecycle:
        create: openstack.openstack_plugin.resources.share.file_share.create
        delete: openstack.openstack_plugin.resources.share.file_share.delete

  cloudify.nodes.openstack.NetworkShare: # since 3.2.19
    derived_from: cloudify.nodes.Root
    properties:
      <<: *client
      resource_config: {type: cloudify.types.openstack.NetworkShare}
    interfaces:
      cloudify.interfaces.lifecycle:
        create: openstack.openstack_plugin.resources.share.network_share.create
        delete: openstack.openstack_plugin.resources.share.network_share.delete

relationships:
  cloudify.relationships.openstack.server_connected_to_keypair: &connection
    derived_from: cloudify.relationships.connected_to
  cloudify.relationships.openstack.server_connected_to_server_group: *connection
  cloudify.relationships.openstack.port_connected_to_security_group: *connection
  cloudify.relationships.openstack.port_connected_to_subnet: *connection
  cloudify.relationships.openstack.route_connected_to_router: *connection
  cloudify.relationships.openstack.share_connected_to_network_share: *connection # since 3.2.19
  cloudify.relationships.openstack.network_share_connected_to_network: *connection # since 3.2.19
  cloudify.relationships.openstack.network_share_connected_to_subnet: *connection # since 3.2.19

  cloudify.relationships.openstack.subnet_connected_to_router:
    <<: *connection
    target_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        postconfigure:
          implementation: openstack.openstack_plugin.resources.network.router.add_interface_to_router
          inputs: {subnet_id: *source_id}
        unlink:
          implementation: openstack.openstack_plugin.resources.network.router.remove_interface_from_router
          inputs: {subnet_id: *source_id}

  cloudify.relationships.openstack.port_connected_to_router:
    <<: *connection
    target_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        postconfigure:
          implementation: openstack.openstack_plugin.resources.network.router.add_interface_to_router
          inputs: {port_id: *source_id}
        unlink:
          implementation: openstack.openstack_plugin.resources.network.router.remove_interface_from_router
          inputs: {port_id: *source_id}

  cloudify.relationships.openstack.port_connected_to_floating_ip:
    <<: *connection
    target_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        postconfigure:
          implementation: openstack.openstack_plugin.resources.network.floating_ip.update
          inputs: {args: {default: {port_id: {get_attribute: [SOURCE, id]}}}}
        unlink:
          implementation: openstack.openstack_plugin.resources.network.floating_ip.update
          inputs: {args: {default: {port_id: ''}}}

  cloudify.relationships.openstack.port_connected_to_server: # since 3.2.5
    <<: *connection
    source_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        establish:
          implementation: openstack.openstack_plugin.resources.network.port.attach_to_server
          inputs: {device_id: *target_id}
        unlink:
          implementation: openstack.openstack_plugin.resources.network.port.detach
          inputs: {port_id: *source_id}
    target_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        postconfigure:
          implementation: openstack.openstack_plugin.resources.network.port.create_server_interface
          inputs: {port_id: *source_id}
        unlink:
          implementation: openstack.openstack_plugin.resources.network.port.delete_server_interface
          inputs: {port_id: *source_id}

  cloudify.relationships.openstack.server_connected_to_port:
    <<: *connection
    source_interfaces: # since 3.2.3
      cloudify.interfaces.relationship_lifecycle:
        establish:
          implementation: openstack.openstack_plugin.resources.network.port.attach
          inputs: {port_id: *target_id}
        unlink:
          implementation: openstack.openstack_plugin.resources.network.port.detach
          inputs: {port_id: *target_id}

  cloudify.relationships.openstack.server_connected_to_floating_ip:
    <<: *connection
    source_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        establish:
          implementation: openstack.openstack_plugin.resources.compute.server.connect_floating_ip
          inputs: {floating_ip: *address, fixed_ip: *blank}
        unlink:
          implementation: openstack.openstack_plugin.resources.compute.server.disconnect_floating_ip
          inputs: {floating_ip: *address}

  cloudify.relationships.openstack.server_connected_to_security_group:
    <<: *connection
    source_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        establish:
          implementation: openstack.openstack_plugin.resources.compute.server.connect_security_group
          inputs: {security_group_id: *target_id}
        unlink:
          implementation: openstack.openstack_plugin.resources.compute.server.disconnect_security_group
          inputs: {security_group_id: *target_id}

  cloudify.relationships.openstack.volume_attached_to_server:
    <<: *connection
    target_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        establish: openstack.openstack_plugin.resources.compute.server.attach_volume
        unlink: openstack.openstack_plugin.resources.compute.server.detach_volume

  cloudify.relationships.openstack.rbac_policy_applied_to:
    <<: *connection
    target_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        unlink:
          implementation: openstack.openstack_plugin.resources.network.rbac_policy.unlink_target_object
          inputs: {resource_network_id: *target_id, disable_dhcp: *off, clean_ports: *off}

  cloudify.relationships.openstack.share_connected_to_server: # since 3.2.19
    <<: *connection
    source_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        establish:
          implementation: openstack.openstack_plugin.resources.share.file_share.allow
          inputs: {<<: *access, access: {default: {get_attribute: [TARGET, ip]}}}
        unlink:
          implementation: openstack.openstack_plugin.resources.share.file_share.deny
          inputs: {access: {default: {get_attribute: [TARGET, ip]}}}

  cloudify.relationships.openstack.share_connected_to_subnet: # since 3.2.19
    <<: *connection
    source_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        establish:
          implementation: openstack.openstack_plugin.resources.share.file_share.allow
          inputs: {<<: *access, access: *cidr}
        unlink:
          implementation: openstack.openstack_plugin.resources.share.file_share.deny
          inputs: {access: *cidr}
