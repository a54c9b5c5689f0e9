# The normative types of TOSCA Simple Profile in YAML, for 1.0 to 1.3 at once, and ARIA's policies.
# Where versions differ, each type allows what any of them does.

dsl_definitions:
  - &text {type: string, required: false}
  - &number {type: integer, required: false}
  - &off {type: boolean, default: false}
  - &texts {type: list, entry_schema: string, required: false}
  - &size {type: scalar-unit.size, required: false, constraints: [{greater_or_equal: 0 B}]}
  - &port {type: tosca.datatypes.network.PortDef, required: false}
  - &ports {type: range, required: false, constraints: [{in_range: [1, 65535]}]}
  - &credential {type: tosca.datatypes.Credential, required: false}
  - &any [0, UNBOUNDED]
  - &hosted {capability: tosca.capabilities.Container, relationship: tosca.relationships.HostedOn}

data_types:
  tosca.datatypes.Root: {}
  tosca.datatypes.json: {derived_from: string}
  tosca.datatypes.xml: {derived_from: string}
  tosca.datatypes.Credential:
    properties:
      token: {type: string}
      token_type: {type: string, default: password}
      user: *text
      protocol: *text
      keys: {type: map, entry_schema: string, required: false}
  tosca.datatypes.TimeInterval:
    properties: {start_time: {type: timestamp}, end_time: {type: timestamp}}
  tosca.datatypes.network.NetworkInfo:
    properties: {network_id: *text, network_name: *text, addresses: *texts}
  tosca.datatypes.network.PortInfo:
    properties: {port_id: *text, port_name: *text, network_id: *text, mac_address: *text, addresses: *texts}
  tosca.datatypes.network.PortDef: {derived_from: integer, constraints: [{in_range: [1, 65535]}]}
  tosca.datatypes.network.PortSpec:
    properties:
      protocol: {type: string, default: tcp, constraints: [{valid_values: [tcp, udp, igmp]}]}
      source: *port
      target: *port
      source_range: *ports
      target_range: *ports

artifact_types:
  tosca.artifacts.Root: {}
  tosca.artifacts.File: {}
  tosca.artifacts.template: {}
  tosca.artifacts.Deployment: {}
  tosca.artifacts.Deployment.Image: {derived_from: tosca.artifacts.Deployment}
  tosca.artifacts.Deployment.Image.VM: {derived_from: tosca.artifacts.Deployment.Image}
  tosca.artifacts.Implementation: {}
  tosca.artifacts.Implementation.Bash: {derived_from: tosca.artifacts.Implementation, file_ext: [sh]}
  tosca.artifacts.Implementation.Python: {derived_from: tosca.artifacts.Implementation, file_ext: [py]}
  # The standard's examples, which parsers have built in.
  tosca.artifacts.Deployment.Image.Container.Docker: {derived_from: tosca.artifacts.Deployment.Image}
  tosca.artifacts.Deployment.Image.VM.ISO: {derived_from: tosca.artifacts.Deployment.Image.VM}
  tosca.artifacts.Deployment.Image.VM.QCOW2: {derived_from: tosca.artifacts.Deployment.Image.VM}

capability_types:
  tosca.capabilities.Root: {}
  tosca.capabilities.Node: {}
  tosca.capabilities.Attachment: {}
  tosca.capabilities.Network: {properties: {name: *text}}
  tosca.capabilities.Storage: {properties: {name: *text}}
  tosca.capabilities.network.Bindable: {derived_from: tosca.capabilities.Node}
  tosca.capabilities.network.Linkable: {derived_from: tosca.capabilities.Node}
  tosca.capabilities.Container:
    properties:
      num_cpus: {<<: *number, constraints: [{greater_or_equal: 1}]}
      cpu_frequency: {type: scalar-unit.frequency, required: false, constraints: [{greater_or_equal: 0.1 GHz}]}
      mem_size: *size
      disk_size: *size
  tosca.capabilities.Compute: {derived_from: tosca.capabilities.Container, properties: {name: *text}}
  tosca.capabilities.OperatingSystem:
    properties: {architecture: *text, type: *text, distribution: *text, version: {type: version, required: false}}
  tosca.capabilities.Scalable:
    properties:
      min_instances: {type: integer, default: 1}
      max_instances: {type: integer, default: 1}
      default_instances: *number
  tosca.capabilities.Endpoint:
    properties:
      protocol: {type: string, default: tcp}
      port: *port
      port_name: *text
      ports: {type: map, entry_schema: tosca.datatypes.network.PortSpec, required: false, constraints: [{min_length: 1}]}
      secure: *off
      url_path: *text
      network_name: {type: string, default: PRIVATE}
      initiator: {type: string, default: source, constraints: [{valid_values: [source, target, peer]}]}
    attributes: {ip_address: {type: string}}
  tosca.capabilities.Endpoint.Database: {derived_from: tosca.capabilities.Endpoint}
  tosca.capabilities.Endpoint.Admin:
    derived_from: tosca.capabilities.Endpoint
    properties: {secure: {default: true, constraints: [{equal: true}]}}
  tosca.capabilities.Endpoint.Public:
    derived_from: tosca.capabilities.Endpoint
    properties:
      network_name: {default: PUBLIC, constraints: [{equal: PUBLIC}]}
      floating: *off
      dns_name: *text

interface_types:
  tosca.interfaces.Root: {}
  tosca.interfaces.node.lifecycle.Standard:
    operations: {create: {}, configure: {}, start: {}, stop: {}, delete: {}}
  tosca.interfaces.relationship.Configure:
    operations:
      pre_configure_source: {}
      pre_configure_target: {}
      post_configure_source: {}
      post_configure_target: {}
      add_source: {}
      add_target: {}
      remove_source: {}
      remove_target: {}
      target_changed: {}

relationship_types:
  tosca.relationships.Root:
    attributes: &identity {tosca_id: {type: string}, tosca_name: {type: string}, state: {type: string}}
    interfaces: {Configure: {type: tosca.interfaces.relationship.Configure}}
  tosca.relationships.DependsOn: {valid_target_types: [tosca.capabilities.Node]}
  tosca.relationships.HostedOn: {valid_target_types: [tosca.capabilities.Container]}
  tosca.relationships.ConnectsTo:
    valid_target_types: [tosca.capabilities.Endpoint]
    properties: {credential: *credential}
  tosca.relationships.RoutesTo: {derived_from: tosca.relationships.ConnectsTo}
  tosca.relationships.AttachesTo:
    valid_target_types: [tosca.capabilities.Attachment]
    properties: {location: {type: string, constraints: [{min_length: 1}]}, device: *text}
    attributes: {device: {type: string}}
  tosca.relationships.network.LinksTo:
    {derived_from: tosca.relationships.DependsOn, valid_target_types: [tosca.capabilities.network.Linkable]}
  tosca.relationships.network.BindsTo:
    {derived_from: tosca.relationships.DependsOn, valid_target_types: [tosca.capabilities.network.Bindable]}

node_types:
  tosca.nodes.Root:
    attributes: *identity
    capabilities: {feature: tosca.capabilities.Node}
    requirements:
      - dependency: {capability: tosca.capabilities.Node, relationship: tosca.relationships.DependsOn, occurrences: *any}
    interfaces: {Standard: {type: tosca.interfaces.node.lifecycle.Standard}}

  tosca.nodes.Abstract.Compute:
    capabilities: {host: tosca.capabilities.Compute}
  tosca.nodes.Compute:
    derived_from: tosca.nodes.Abstract.Compute
    attributes:
      private_address: {type: string}
      public_address: {type: string}
      networks: {type: map, entry_schema: tosca.datatypes.network.NetworkInfo}
      ports: {type: map, entry_schema: tosca.datatypes.network.PortInfo}
    capabilities:
      os: tosca.capabilities.OperatingSystem
      endpoint: tosca.capabilities.Endpoint.Admin
      scalable: tosca.capabilities.Scalable
      binding: tosca.capabilities.network.Bindable
    requirements:
      - local_storage:
          {capability: tosca.capabilities.Attachment, relationship: tosca.relationships.AttachesTo, occurrences: *any}

  tosca.nodes.SoftwareComponent:
    properties: {component_version: {type: version, required: false}, admin_credential: *credential}
    requirements: [{host: {<<: *hosted, node: tosca.nodes.Compute}}]
  tosca.nodes.WebServer:
    derived_from: tosca.nodes.SoftwareComponent
    capabilities:
      host: {type: tosca.capabilities.Compute, valid_source_types: [tosca.nodes.WebApplication]}
      data_endpoint: tosca.capabilities.Endpoint
      admin_endpoint: tosca.capabilities.Endpoint.Admin
  tosca.nodes.WebApplication:
    properties: {context_root: *text}
    capabilities: {app_endpoint: tosca.capabilities.Endpoint}
    requirements: [{host: {<<: *hosted, node: tosca.nodes.WebServer}}]
  tosca.nodes.DBMS:
    derived_from: tosca.nodes.SoftwareComponent
    properties: {port: *number, root_password: *text}
    capabilities: {host: {type: tosca.capabilities.Compute, valid_source_types: [tosca.nodes.Database]}}
  tosca.nodes.Database:
    properties: {name: *text, port: *number, user: *text, password: *text}
    capabilities: {database_endpoint: tosca.capabilities.Endpoint.Database}
    requirements: [{host: {<<: *hosted, node: tosca.nodes.DBMS}}]
  tosca.nodes.Container.Runtime:
    derived_from: tosca.nodes.SoftwareComponent
    capabilities: {host: tosca.capabilities.Compute, scalable: tosca.capabilities.Scalable}
  tosca.nodes.Container.Application:
    requirements:
      - host: {<<: *hosted, node: tosca.nodes.Container.Runtime}
      - storage: {capability: tosca.capabilities.Storage, occurrences: *any}
      - network: {capability: tosca.capabilities.Endpoint, occurrences: *any}
  tosca.nodes.LoadBalancer:
    properties: {algorithm: *text}
    capabilities: {client: tosca.capabilities.Endpoint.Public}
    requirements:
      - application: {capability: tosca.capabilities.Endpoint, relationship: tosca.relationships.RoutesTo, occurrences: *any}

  tosca.nodes.Abstract.Storage:
    properties: {name: *text, size: *size}
  tosca.nodes.Storage.ObjectStorage:
    derived_from: tosca.nodes.Abstract.Storage
    properties: {name: {required: true}, maxsize: *size}
    capabilities: {storage_endpoint: tosca.capabilities.Endpoint}
  tosca.nodes.Storage.BlockStorage:
    derived_from: tosca.nodes.Abstract.Storage
    properties: {size: {constraints: [{greater_or_equal: 1 MB}]}, volume_id: *text, snapshot_id: *text}
    capabilities: {attachment: tosca.capabilities.Attachment}
  tosca.nodes.ObjectStorage: {derived_from: tosca.nodes.Storage.ObjectStorage}
  tosca.nodes.BlockStorage: {derived_from: tosca.nodes.Storage.BlockStorage, properties: {size: {required: true}}}

  tosca.nodes.network.Network:
    properties:
      ip_version: {type: integer, default: 4, constraints: [{valid_values: [4, 6]}]}
      dhcp_enabled: {type: boolean, default: true}
      cidr: *text
      start_ip: *text
      end_ip: *text
      gateway_ip: *text
      network_id: *text
      network_name: *text
      network_type: *text
      physical_network: *text
      segmentation_id: *text
    capabilities: {link: tosca.capabilities.network.Linkable}
  tosca.nodes.network.Port:
    properties:
      order: {type: integer, default: 0, constraints: [{greater_or_equal: 0}]}
      is_default: *off
      ip_address: *text
      ip_range_start: *text
      ip_range_end: *text
    requirements:
      - link: {capability: tosca.capabilities.network.Linkable, relationship: tosca.relationships.network.LinksTo}
      - binding: {capability: tosca.capabilities.network.Bindable, relationship: tosca.relationships.network.BindsTo}

group_types:
  tosca.groups.Root:
    interfaces: {Standard: {type: tosca.interfaces.node.lifecycle.Standard}}

policy_types:
  tosca.policies.Root: {}
  tosca.policies.Placement: {}
  tosca.policies.Scaling: {}
  tosca.policies.Update: {}
  tosca.policies.Performance: {}
  aria.Plugin:
    properties: {version: {type: version, required: false}, enabled: {type: boolean, default: true}}
  aria.Scaling:
    derived_from: tosca.policies.Scaling
    properties:
      min_instances: {type: integer, default: 0}
      default_instances: {type: integer, default: 1}
      max_instances: *number
  aria.Workflow:
    properties: {implementation: {type: string}}
