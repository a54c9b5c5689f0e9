# A load balancer and three replicas, as real processes that listen on 127.0.0.1 only. Nothing here
# says how to roll: every update does.
tosca_definitions_version: cloudify_dsl_1_3

imports:
  - cloudify/types/types.yaml

inputs:
  version:
    description: What the replicas answer. The version "broken" starts, and answers with errors.
    type: string
    default: v1
  port:
    description: The balancer's port, or 0 for any free one.
    type: integer
    default: 8080

node_types:
  Server:
    derived_from: cloudify.nodes.Root
    properties:
      role: {type: string}
      port: {type: integer, default: 0}
      version: {type: string, default: ""}
    interfaces:
      cloudify.interfaces.lifecycle:
        create: scripts/operations.py
        start: scripts/operations.py
        stop: scripts/operations.py
        delete: scripts/operations.py

node_templates:
  web:
    type: Server
    properties:
      role: replica
      version: {get_input: version}
    capabilities:
      scalable:
        properties:
          default_instances: 3
    interfaces:
      cloudify.interfaces.validation:
        check_status: scripts/operations.py

  # The balancer is the source of the links, so it takes a replica in only after that has passed
  # its check.
  balancer:
    type: Server
    properties:
      role: balancer
      port: {get_input: port}
    relationships:
      - type: cloudify.relationships.connected_to
        target: web
        source_interfaces:
          cloudify.interfaces.relationship_lifecycle:
            establish: scripts/operations.py
            unlink: scripts/operations.py

outputs:
  url:
    value: {concat: ["http://127.0.0.1:", {get_attribute: [balancer, listening]}]}
