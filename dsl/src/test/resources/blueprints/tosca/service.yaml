# Most of the language in one valid template.
tosca_definitions_version: tosca_simple_yaml_1_3

imports:
  - {file: parts/types.yaml, namespace_prefix: db}

data_types:
  Tree:
    properties:
      label: {type: string, default: leaf}
      children: {type: list, entry_schema: Tree, required: false}

node_types:
  App:
    derived_from: SoftwareComponent
    properties:
      tree: {type: Tree, required: false}
      words: {type: list, entry_schema: string, default: [a, b]}
      summary: {type: string, required: false}
    attributes:
      greeting: {type: string, default: hello}
      where: {type: string, default: {get_attribute: [HOST, public_address]}}
    requirements:
      - store: {capability: Endpoint.Database, relationship: ConnectsTo}
    artifacts:
      notes: {type: File, file: parts/types.yaml}

topology_template:
  inputs:
    memory: {type: scalar-unit.size, default: 4 GB, constraints: [{in_range: [512 MB, 8 GiB]}]}
    ports: {type: list, entry_schema: PortDef, default: [80]}
    release: {type: version, default: 1.10.0, constraints: [{greater_than: 1.9.0}]}
    code: {type: string, default: abc, constraints: [{pattern: '[a-z]+'}]}
  node_templates:
    small:
      type: Compute
      capabilities: {host: {properties: {mem_size: 512 MB}}}
    large:
      copy: small
      attributes: {public_address: 192.0.2.1}
      capabilities:
        host: {properties: {mem_size: {get_input: memory}}}
        scalable: {properties: {max_instances: 3, default_instances: 2}}
    store:
      type: db:Store
    app:
      type: App
      properties:
        tree: {children: [{}, {label: twig}]}
        summary:
          concat:
            - {join: [{get_property: [SELF, words]}, '+']}
            - {token: ['x::y/z', ':/', 1]}
            - {get_property: [SELF, store, port]}
            - {get_property: [HOST, host, mem_size]}
            - {join: [{get_nodes_of_type: Compute}]}
      requirements:
        - host:
            node_filter:
              capabilities:
                - host: {properties: [{mem_size: {greater_or_equal: 2 GB}}]}
      interfaces:
        Standard:
          create:
            implementation: {primary: create.sh, timeout: 30, dependencies: ['ssh.user > { get_input: code }']}
            inputs: {notes: {get_artifact: [SELF, notes]}}
  groups:
    all: {type: tosca.groups.Root, members: [app, store]}
  policies:
    - many: {type: aria.Scaling, targets: [store], properties: {default_instances: 2}}
  workflows:
    restart:
      inputs: {why: {type: string, default: none}}
      steps:
        stop:
          target: all
          filter: [{or: [{state: [{equal: started}]}, {not: [{state: initial}]}]}]
          activities: [{call_operation: {operation: Standard.create, inputs: {why: {get_input: why}}}}, {set_state: stopped}]
          on_success: start
        start: {target: all, activities: [{delegate: deploy}]}
  substitution_mappings:
    node_type: db:Store
    capabilities: {data: [store, data]}
  outputs:
    made: {value: {get_operation_output: [app, Standard, create, MADE]}}
