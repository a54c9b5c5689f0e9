# The OpenStack plugin, 1.1 to 2.14. The operations by which early releases install Cloudify's agent
# on a WindowsServer are left out, as in the base types. check_status and heal are Orrery's own.

dsl_definitions:
  values:
    - &map {default: {}}
    - &items {default: []}
    - &any {required: false}
    - &optional_text {type: string, required: false}
    - &text {default: ''} # before 2.6
    - &text {type: string, default: ''} # since 2.6
    - &off {default: false} # before 2.6
    - &off {type: boolean, default: false} # since 2.6
    - &on {default: true} # before 2.6
    - &on {type: boolean, default: true} # since 2.6
  properties:
    - &resource
      use_external_resource: {default: false} # before 1.3
      use_external_resource: {type: boolean, default: false} # since 1.3
      create_if_missing: *off # since 1.5
      resource_id: *text
      openstack_config: *map # before 2.6
      openstack_config: {type: cloudify.openstack.types.configuration, default: {}} # since 2.6
    - &untyped_resource
      use_external_resource: {default: false}
      create_if_missing: {default: false}
      resource_id: {default: ''}
      openstack_config: *map
  inputs:
    - &login {} # before 1.2.1
    - &login {openstack_config: *map} # since 1.2.1
    - &by_id
      <<: *login
      resource_id: {type: string, default: {get_property: [SELF, resource_id]}} # since 2.8
    - &with_args
      <<: *by_id
      args: *map # since 1.2.1
    - &short_wait
      status_attempts: {type: integer, default: 10}
      status_timeout: {type: integer, default: 2}

plugins:
  openstack:
    {executor: central_deployment_agent, package_name: cloudify-openstack-plugin, install: false}

data_types: # since 2.6
  cloudify.openstack.types.configuration:
    properties:
      auth_url: &credential {type: string} # before 2.7.2
      auth_url: &credential {type: string, required: false} # since 2.7.2
      username: *credential
      password: *credential
      user_domain_name: *optional_text
      project_domain_name: *optional_text
      project_id: *optional_text
      project_name: *optional_text
      tenant_id: *optional_text # since 2.14.23
      tenant_name: *optional_text
      region: *optional_text
      ca_cert: *optional_text
      insecure: {type: boolean, default: false, required: false}
      neutron_url: *optional_text
      nova_url: *optional_text
      custom_configuration: {type: cloudify.openstack.types.custom_configuration, required: false}
      logging: {type: cloudify.openstack.types.logging, required: false}
  cloudify.openstack.types.custom_configuration:
    properties:
      cinder_client: *any
      glance_client: *any
      keystone_client: *any
      neutron_client: *any
      nova_client: *any
  cloudify.openstack.types.logging:
    properties:
      use_cfy_logger: *on
      loggers: *any
      groups: {type: cloudify.openstack.types.logging.groups, required: false}
  cloudify.openstack.types.logging.groups:
    properties:
      cinder: *optional_text
      glance: *optional_text
      keystone: *optional_text
      neutron: *optional_text
      nova: *optional_text

node_types:
  cloudify.openstack.nodes.Network:
    derived_from: cloudify.nodes.Network
    properties: {<<: *resource, network: *map}
    interfaces:
      cloudify.interfaces.lifecycle:
        create: {implementation: openstack.neutron_plugin.network.create, inputs: *with_args}
        delete: {implementation: openstack.neutron_plugin.network.delete, inputs: *by_id}
      cloudify.interfaces.validation:
        check_status: openstack.neutron_plugin.network.check_status
        creation: {implementation: openstack.neutron_plugin.network.creation_validation, inputs: *by_id}
      cloudify.interfaces.operations: # since 2.7
        list: {implementation: openstack.neutron_plugin.network.list_networks, inputs: *with_args}

  cloudify.openstack.nodes.Subnet:
    derived_from: cloudify.nodes.Subnet
    properties:
      <<: *resource
      subnet: {} # before 1.2.1
      subnet: *map # since 1.2.1
    interfaces:
      cloudify.interfaces.lifecycle:
        create: {implementation: openstack.neutron_plugin.subnet.create, inputs: *with_args}
        delete: {implementation: openstack.neutron_plugin.subnet.delete, inputs: *by_id}
      cloudify.interfaces.validation:
        check_status: openstack.neutron_plugin.subnet.check_status
        creation:
          implementation: openstack.neutron_plugin.subnet.creation_validation
          inputs: *with_args
      cloudify.interfaces.operations: # since 2.7
        list: {implementation: openstack.neutron_plugin.subnet.list_subnets, inputs: *with_args}

  cloudify.openstack.nodes.Router:
    derived_from: cloudify.nodes.Router
    properties:
      <<: *resource
      router: *map
      external_network: *text # since 1.2
      default_to_managers_external_network: *on # since 1.2
    interfaces:
      cloudify.interfaces.lifecycle:
        create: {implementation: openstack.neutron_plugin.router.create, inputs: *with_args}
        delete: {implementation: openstack.neutron_plugin.router.delete, inputs: *by_id}
      cloudify.interfaces.validation:
        check_status: openstack.neutron_plugin.router.check_status
        creation: {implementation: openstack.neutron_plugin.router.creation_validation, inputs: *by_id}
      cloudify.interfaces.operations: # since 2.7
        list: {implementation: openstack.neutron_plugin.router.list_routers, inputs: *with_args}
        update: # since 2.11
          implementation: openstack.neutron_plugin.router.update
          inputs: *with_args

  cloudify.openstack.nodes.Routes: # since 2.11
    derived_from: cloudify.nodes.Root
    properties: {<<: *resource, routes: *items}
    interfaces:
      cloudify.interfaces.lifecycle:
        create: {implementation: openstack.neutron_plugin.router.add_routes, inputs: *with_args}
        delete: openstack.neutron_plugin.router.delete_routes

  cloudify.openstack.nodes.Port:
    derived_from: cloudify.nodes.Port
    properties:
      <<: *resource
      port: *map
      fixed_ip: *text # since 1.2
    interfaces:
      cloudify.interfaces.lifecycle:
        create: {implementation: openstack.neutron_plugin.port.create, inputs: *with_args}
        delete: {implementation: openstack.neutron_plugin.port.delete, inputs: *by_id}
      cloudify.interfaces.validation:
        check_status: openstack.neutron_plugin.port.check_status
        creation: {implementation: openstack.neutron_plugin.port.creation_validation, inputs: *by_id}
      cloudify.interfaces.operations: # since 2.7
        list: {implementation: openstack.neutron_plugin.port.list_ports, inputs: *with_args}

  cloudify.openstack.nodes.FloatingIP:
    derived_from: cloudify.nodes.VirtualIP
    properties:
      <<: *resource
      floatingip: *map
      allow_reallocation: *off # since 2.14.4
    interfaces:
      cloudify.interfaces.lifecycle:
        create: {implementation: openstack.neutron_plugin.floatingip.create, inputs: *with_args}
        delete: {implementation: openstack.neutron_plugin.floatingip.delete, inputs: *by_id}
      cloudify.interfaces.validation:
        check_status: openstack.neutron_plugin.floatingip.check_status
        creation:
          implementation: openstack.neutron_plugin.floatingip.creation_validation
          inputs: *by_id
      cloudify.interfaces.operations: # since 2.7
        list: {implementation: openstack.neutron_plugin.floatingip.list_floatingips, inputs: *with_args}

  cloudify.openstack.nodes.SecurityGroup:
    derived_from: cloudify.nodes.SecurityGroup
    properties:
      <<: *resource
      security_group: *map
      description: {type: string, default: ''} # since 1.3.1
      rules: *items
      disable_default_egress_rules: *off
    interfaces:
      cloudify.interfaces.lifecycle:
        create: {implementation: openstack.neutron_plugin.security_group.create, inputs: *with_args}
        delete: {implementation: openstack.neutron_plugin.security_group.delete, inputs: *by_id}
      cloudify.interfaces.validation:
        check_status: openstack.neutron_plugin.security_group.check_status
        creation:
          implementation: openstack.neutron_plugin.security_group.creation_validation
          inputs: *by_id
      cloudify.interfaces.operations: # since 2.7
        list:
          implementation: openstack.neutron_plugin.security_group.list_security_groups
          inputs: *with_args

  cloudify.openstack.nodes.RBACPolicy: # since 2.10
    derived_from: cloudify.nodes.Root
    properties: {<<: *resource, rbac_policy: *map}
    interfaces:
      cloudify.interfaces.lifecycle:
        create: {implementation: openstack.neutron_plugin.rbac_policy.create, inputs: *with_args}
        delete: {implementation: openstack.neutron_plugin.rbac_policy.delete, inputs: *by_id}
      cloudify.interfaces.validation:
        creation:
          implementation: openstack.neutron_plugin.rbac_policy.creation_validation
          inputs: *by_id
      cloudify.interfaces.operations: # since 2.7
        list:
          implementation: openstack.neutron_plugin.rbac_policy.list_rbac_policies
          inputs: *with_args
        find_and_delete:
          implementation: openstack.neutron_plugin.rbac_policy.find_and_delete
          inputs: {<<: *login, args: *map}

  cloudify.openstack.nodes.Server:
    derived_from: cloudify.nodes.Compute
    properties:
      <<: *resource
      server: {} # before 1.2
      server: *map # since 1.2
      image: *text # since 1.2
      flavor: *text # since 1.2
      use_password: *off # since 1.2
      management_network_name: *text # before 2.3
      management_network_name: *optional_text # since 2.3
    interfaces:
      cloudify.interfaces.lifecycle:
        create: {implementation: openstack.nova_plugin.server.create, inputs: *with_args}
        start:
          implementation: openstack.nova_plugin.server.start
          inputs:
            <<: *by_id
            start_retry_interval: {type: integer, default: 30} # since 1.2
            private_key_path: {type: string, default: ''} # since 1.2
        stop: {implementation: openstack.nova_plugin.server.stop, inputs: *by_id}
        delete: {implementation: openstack.nova_plugin.server.delete, inputs: *by_id}
        heal: openstack.nova_plugin.server.heal
        reboot: # since 2.12
          implementation: openstack.nova_plugin.server.reboot
          inputs: {reboot_type: {type: string, default: soft}}
      cloudify.interfaces.validation:
        check_status: openstack.nova_plugin.server.check_status
        creation: {implementation: openstack.nova_plugin.server.creation_validation, inputs: *with_args}
      cloudify.interfaces.operations: # since 2.7
        list: {implementation: openstack.nova_plugin.server.list_servers, inputs: *with_args}
      cloudify.interfaces.host: # before 1.2
        get_state: openstack.nova_plugin.server.get_state
      cloudify.interfaces.freeze: # since 2.9
        suspend: openstack.nova_plugin.server.freeze_suspend
        resume: openstack.nova_plugin.server.freeze_resume
      cloudify.interfaces.snapshot: # since 2.9
        create: openstack.nova_plugin.server.snapshot_create
        apply: openstack.nova_plugin.server.snapshot_apply
        delete: openstack.nova_plugin.server.snapshot_delete

  cloudify.openstack.nodes.WindowsServer:
    derived_from: cloudify.openstack.nodes.Server
    properties: # since 1.2
      use_password: *on
      os_family: {type: string, default: windows} # since 1.3
      agent_config: {type: cloudify.datatypes.AgentConfig, default: {port: 5985}} # since 1.3

  cloudify.openstack.nodes.KeyPair:
    derived_from: cloudify.nodes.Root
    properties:
      <<: *resource
      keypair: *map
      create_if_missing: {default: false} # since 1.5
      private_key_path: {type: string} # before 2.14.18
      private_key_path: *optional_text # since 2.14.18
    interfaces:
      cloudify.interfaces.lifecycle:
        create: {implementation: openstack.nova_plugin.keypair.create, inputs: *with_args}
        delete: {implementation: openstack.nova_plugin.keypair.delete, inputs: *by_id}
        heal: openstack.nova_plugin.keypair.heal
      cloudify.interfaces.validation:
        check_status: openstack.nova_plugin.keypair.check_status
        creation: {implementation: openstack.nova_plugin.keypair.creation_validation, inputs: *by_id}
      cloudify.interfaces.operations: # since 2.7
        list: {implementation: openstack.nova_plugin.keypair.list_keypairs, inputs: *with_args}

  cloudify.openstack.nodes.ServerGroup: # since 2.5
    derived_from: cloudify.nodes.Root
    properties: {<<: *resource, server_group: *map, policy: {type: string}}
    interfaces:
      cloudify.interfaces.lifecycle:
        create: {implementation: openstack.nova_plugin.server_group.create, inputs: *with_args}
        delete: {implementation: openstack.nova_plugin.server_group.delete, inputs: *by_id}
      cloudify.interfaces.validation:
        creation:
          implementation: openstack.nova_plugin.server_group.creation_validation
          inputs: *by_id
      cloudify.interfaces.operations: # since 2.7
        list: {implementation: openstack.nova_plugin.server_group.list_servergroups, inputs: *with_args}

  cloudify.openstack.nodes.Flavor: # since 2.7
    derived_from: cloudify.nodes.Root
    properties:
      <<: *untyped_resource
      flavor: *map
      extra_specs: *map # since 2.10
      tenants: *items # since 2.10
    interfaces:
      cloudify.interfaces.lifecycle:
        create: {implementation: openstack.nova_plugin.flavor.create, inputs: *with_args}
        delete: {implementation: openstack.nova_plugin.flavor.delete, inputs: *by_id}
      cloudify.interfaces.operations:
        list: {implementation: openstack.nova_plugin.flavor.list_flavors, inputs: *with_args}

  cloudify.openstack.nodes.HostAggregate: # since 2.7
    derived_from: cloudify.nodes.Root
    properties: {<<: *untyped_resource, aggregate: *map, hosts: *any, metadata: *any}
    interfaces:
      cloudify.interfaces.lifecycle:
        create: {implementation: openstack.nova_plugin.host_aggregate.create, inputs: *with_args}
        delete: {implementation: openstack.nova_plugin.host_aggregate.delete, inputs: *by_id}
      cloudify.interfaces.operations:
        list:
          implementation: openstack.nova_plugin.host_aggregate.list_host_aggregates
          inputs: *by_id
        update: {implementation: openstack.nova_plugin.host_aggregate.update, inputs: *with_args}
        add_hosts: # since 2.9.3
          implementation: openstack.nova_plugin.host_aggregate.add_hosts
          inputs: &with_hosts {<<: *by_id, hosts: *items}
        remove_hosts: # since 2.9.3
          implementation: openstack.nova_plugin.host_aggregate.remove_hosts
          inputs: *with_hosts

  cloudify.openstack.nodes.Volume:
    derived_from: cloudify.nodes.Volume
    properties:
      <<: *resource
      volume: {} # before 1.2.1
      volume: *map # since 1.2.1
      device_name: *text # before 1.2
      device_name: {type: string, default: auto} # since 1.2
      boot: {type: boolean, default: false} # since 1.5, before 2.9.8
      boot: {type: boolean, required: false} # since 2.9.8
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: openstack.cinder_plugin.volume.create
          inputs:
            <<: *with_args
            status_attempts: {type: integer, default: 20} # since 2.0
            status_timeout: {type: integer, default: 15} # since 2.0
        delete: {implementation: openstack.cinder_plugin.volume.delete, inputs: *by_id}
      cloudify.interfaces.validation:
        check_status: openstack.cinder_plugin.volume.check_status
        creation: {implementation: openstack.cinder_plugin.volume.creation_validation, inputs: *by_id}
      cloudify.interfaces.operations: # since 2.7
        list: {implementation: openstack.cinder_plugin.volume.list_volumes, inputs: *with_args}
      cloudify.interfaces.snapshot: # since 2.9
        create: openstack.cinder_plugin.volume.snapshot_create
        apply: openstack.cinder_plugin.volume.snapshot_apply
        delete: openstack.cinder_plugin.volume.snapshot_delete

  cloudify.openstack.nodes.Image: # since 1.5
    derived_from: cloudify.nodes.Root
    properties: {<<: *resource, use_external_resource: *off, image: *map, image_url: *text}
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: openstack.glance_plugin.image.create
          inputs: *by_id # before 2.7
          inputs: *with_args # since 2.7
        start:
          implementation: openstack.glance_plugin.image.start
          inputs: {<<: *by_id, start_retry_interval: {type: integer, default: 30}}
        delete: {implementation: openstack.glance_plugin.image.delete, inputs: *by_id}
      cloudify.interfaces.validation:
        check_status: openstack.glance_plugin.image.check_status
        creation: {implementation: openstack.glance_plugin.image.creation_validation, inputs: *by_id}
      cloudify.interfaces.operations: # since 2.7
        list: {implementation: openstack.glance_plugin.image.list_images, inputs: *with_args}
        update: {implementation: openstack.glance_plugin.image.update, inputs: *with_args}

  cloudify.openstack.nodes.Project: # since 1.5
    derived_from: cloudify.nodes.Root
    properties:
      {<<: *resource, use_external_resource: *off, project: *map, quota: *map, users: *items}
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: openstack.keystone_plugin.project.create
          inputs: *with_args # since 2.7
        start:
          implementation: openstack.keystone_plugin.project.start
          inputs: {<<: *by_id, quota_dict: *map} # since 2.7
        delete:
          implementation: openstack.keystone_plugin.project.delete
          inputs: *by_id # since 2.7
      cloudify.interfaces.validation:
        check_status: openstack.keystone_plugin.project.check_status
        creation: openstack.keystone_plugin.project.creation_validation
      cloudify.interfaces.operations: # since 2.7
        list: {implementation: openstack.keystone_plugin.project.list_projects, inputs: *with_args}
        update_project:
          implementation: openstack.keystone_plugin.project.update_project
          inputs: *with_args
        get_quota: {implementation: openstack.keystone_plugin.project.get_project_quota, inputs: *by_id}
        update_quota:
          implementation: openstack.keystone_plugin.project.update_project_quota
          inputs: {<<: *by_id, quota: *map}

  cloudify.openstack.nodes.User: # since 2.7
    derived_from: cloudify.nodes.Root
    properties: {<<: *untyped_resource, user: *map}
    interfaces:
      cloudify.interfaces.lifecycle:
        create: {implementation: openstack.keystone_plugin.user.create, inputs: *with_args}
        delete: {implementation: openstack.keystone_plugin.user.delete, inputs: *by_id}
      cloudify.interfaces.operations:
        list: {implementation: openstack.keystone_plugin.user.list_users, inputs: *with_args}
        update: {implementation: openstack.keystone_plugin.user.update, inputs: *with_args}

  cloudify.openstack.nova_net.nodes.FloatingIP:
    derived_from: cloudify.nodes.VirtualIP
    properties: {<<: *resource, floatingip: *map}
    interfaces:
      cloudify.interfaces.lifecycle:
        create: {implementation: openstack.nova_plugin.floatingip.create, inputs: *with_args}
        delete: {implementation: openstack.nova_plugin.floatingip.delete, inputs: *by_id}
      cloudify.interfaces.validation:
        creation: {implementation: openstack.nova_plugin.floatingip.creation_validation, inputs: *by_id}

  cloudify.openstack.nova_net.nodes.SecurityGroup:
    derived_from: cloudify.nodes.SecurityGroup
    properties: {<<: *resource, security_group: *map, description: {type: string}, rules: *items}
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: openstack.nova_plugin.security_group.create
          inputs: *with_args # before 2.0.1
          inputs: {<<: [*with_args, *short_wait]} # since 2.0.1
        delete: {implementation: openstack.nova_plugin.security_group.delete, inputs: *by_id}
      cloudify.interfaces.validation:
        creation:
          implementation: openstack.nova_plugin.security_group.creation_validation
          inputs: *by_id

relationships:
  cloudify.openstack.server_connected_to_keypair: &connection
    derived_from: cloudify.relationships.connected_to
  cloudify.openstack.floating_ip_connected_to_port: *connection # before 1.2
  cloudify.openstack.port_connected_to_subnet: *connection # since 1.2
  cloudify.openstack.server_connected_to_server_group: *connection # since 2.5
  cloudify.openstack.rbac_policy_applied_to: *connection # since 2.10
  cloudify.openstack.route_connected_to_router: *connection # since 2.11

  cloudify.openstack.subnet_connected_to_router:
    <<: *connection
    target_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        establish: # before 2.4.1
          implementation: openstack.neutron_plugin.router.connect_subnet
          inputs: *login
        postconfigure: # since 2.4.1
          implementation: openstack.neutron_plugin.router.connect_subnet
          inputs: *login
        unlink: {implementation: openstack.neutron_plugin.router.disconnect_subnet, inputs: *login}

  cloudify.openstack.port_connected_to_security_group:
    <<: *connection
    source_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        establish:
          implementation: openstack.neutron_plugin.port.connect_security_group
          inputs: *login
        unlink: # since 2.13.1
          implementation: openstack.neutron_plugin.port.disconnect_security_group
          inputs: *login

  cloudify.openstack.port_connected_to_floating_ip: # since 1.2
    <<: *connection
    source_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        establish: {implementation: openstack.neutron_plugin.floatingip.connect_port, inputs: *login}
        unlink: {implementation: openstack.neutron_plugin.floatingip.disconnect_port, inputs: *login}

  cloudify.openstack.server_connected_to_port:
    <<: *connection
    source_interfaces: # since 1.2
      cloudify.interfaces.relationship_lifecycle:
        establish: {implementation: openstack.neutron_plugin.port.attach, inputs: *login} # since 2.8.2
        unlink: {implementation: openstack.neutron_plugin.port.detach, inputs: *login}

  cloudify.openstack.server_connected_to_floating_ip:
    <<: *connection
    source_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        establish:
          implementation: openstack.nova_plugin.server.connect_floatingip
          inputs:
            <<: *login
            fixed_ip: {type: string, default: ''} # since 1.2
        unlink: {implementation: openstack.nova_plugin.server.disconnect_floatingip, inputs: *login}

  cloudify.openstack.server_connected_to_security_group:
    <<: *connection
    source_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        establish: {implementation: openstack.nova_plugin.server.connect_security_group, inputs: *login}
        unlink: {implementation: openstack.nova_plugin.server.disconnect_security_group, inputs: *login}

  cloudify.openstack.volume_attached_to_server:
    <<: *connection
    target_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        establish:
          implementation: openstack.nova_plugin.server.attach_volume
          inputs: &attaching
            <<: *login # before 2.0
            <<: [*login, *short_wait] # since 2.0
        unlink: {implementation: openstack.nova_plugin.server.detach_volume, inputs: *attaching}
