# Web servers behind a balancer, and a workflow in Python that restarts them a few at a time. The
# scripts only take notes in runtime properties, so this runs anywhere.
tosca_definitions_version: cloudify_dsl_1_3

imports:
  - cloudify/types/types.yaml

node_templates:
  balancer:
    type: cloudify.nodes.Root

  web:
    type: cloudify.nodes.WebServer
    capabilities:
      scalable:
        properties:
          default_instances: 3
    interfaces:
      cloudify.interfaces.lifecycle:
        start: scripts/start.py
        stop: scripts/stop.py
      health:
        check: scripts/check.py
    relationships:
      - type: cloudify.relationships.connected_to
        target: balancer
        target_interfaces:
          cloudify.interfaces.relationship_lifecycle:
            establish: scripts/route.py
            unlink: scripts/drain.py

workflows:
  rolling_restart:
    mapping: workflows/rolling_restart.py
    parameters:
      node_id:
        type: string
        default: web
      batch_size:
        description: How many instances may be out of service at once.
        type: integer
        default: 1
