# Uses every part of a plan, and imports nothing, so that its stored form depends on this file alone.
tosca_definitions_version: cloudify_dsl_1_5
description: A shop
metadata: {owner: sales}

data_types:
  Login:
    properties:
      user: {type: string, default: shop}
      password: {required: false}

inputs:
  copies:
    type: integer
    default: 2
    display_label: Copies
    constraints: [{in_range: [1, 5], error_message: One to five}]
  login: {type: Login, hidden: true, default: {password: {get_secret: db}}}
  zones: {type: list, item_type: string, required: false, description: Where to run}
  notes: {type: textarea, display: {rows: 3}, default: ''}

plugins:
  shop: {executor: central_deployment_agent, install: false}

node_types:
  cloudify.nodes.Compute: {}
  Service:
    properties:
      settings: {default: {}}
    runtime_properties:
      visits: {default: 0}
  Web:
    derived_from: Service
    interfaces:
      life:
        start:
          implementation: shop.tasks.start
          executor: host_agent
          inputs: {copies: {type: integer, default: {get_input: copies}}}
          max_retries: -1
          retry_interval: 0.5
          timeout: 60
          timeout_recoverable: false

relationships:
  cloudify.relationships.contained_in: {}
  cloudify.relationships.connected_to:
    properties:
      connection_type: {default: all_to_all}
    source_interfaces: {link: {establish: shop.tasks.connect}}

node_templates:
  vm:
    type: cloudify.nodes.Compute
    instances: {deploy: 1}
  web:
    type: Web
    properties:
      settings: {user: {get_property: [db, settings, user]}, peers: [{get_attribute: [db, ip]}]}
    interfaces:
      life: {stop: shop.tasks.stop}
      admin: {stop: shop.tasks.halt}
    relationships:
      - {type: cloudify.relationships.contained_in, target: vm}
      - type: cloudify.relationships.connected_to
        target: db
        target_interfaces:
          link:
            establish:
              implementation: shop.tasks.allow
              inputs: {from: {get_attribute: [SOURCE, ip]}}
  db:
    type: Service
    properties: {settings: {get_input: login}}
    capabilities: {scalable: {properties: {min_instances: 1, max_instances: 3}}}

workflows:
  backup:
    mapping: shop.flows.backup
    is_cascading: true
    availability_rules: {node_instances_active: [all]}
    parameters: {keep: {default: null}}

policy_types:
  watch: {source: watch.clj, properties: {limit: {default: 9}}}
policy_triggers:
  alarm: {source: alarm.clj, parameters: {to: {}}}

groups:
  tier:
    members: [vm, web]
    policies:
      load: {type: watch, triggers: {page: {type: alarm, parameters: {to: ops}}}}

policies:
  spread:
    type: cloudify.policies.scaling
    targets: [tier]
    properties: {default_instances: {get_input: copies}, max_instances: UNBOUNDED}

outputs:
  address: {description: Where to shop, value: {concat: ['http://', {get_attribute: [db, ip]}]}}
capabilities:
  parts: {value: {string_split: [a-b, '-']}}

labels:
  size: {values: [{concat: [x, {get_input: copies}]}]}
blueprint_labels:
  kind: {values: [demo]}
resource_tags: {team: sales}
deployment_settings:
  display_name: Shop
  default_schedules:
    nightly: {workflow: backup, since: '2030-01-01 02:00', recurrence: 1d, weekdays: [mo], timezone: UTC}
