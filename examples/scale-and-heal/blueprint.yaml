tosca_definitions_version: cloudify_dsl_1_3

description: A pool of one to ten workers, each with a status check, behind a balancer.

imports:
  - cloudify/types/types.yaml

node_templates:
  balancer:
    type: cloudify.nodes.Root
    interfaces:
      cloudify.interfaces.lifecycle:
        create: scripts/open-pool.sh
        delete: scripts/close-pool.sh

  worker:
    type: cloudify.nodes.Root
    capabilities:
      scalable:
        properties: {default_instances: 2, min_instances: 1, max_instances: 10}
    interfaces:
      cloudify.interfaces.lifecycle:
        start: &worker
          implementation: scripts/worker.sh
          inputs:
            POOL: {get_attribute: [balancer, folder]}
        stop: *worker
      cloudify.interfaces.validation:
        check_status: *worker
    relationships:
      - type: cloudify.relationships.connected_to
        target: balancer
        target_interfaces:
          cloudify.interfaces.relationship_lifecycle:
            establish: scripts/list-members.sh
            unlink: scripts/list-members.sh

outputs:
  folder:
    value: {get_attribute: [balancer, folder]}
  members:
    value: {get_attribute: [balancer, members]}
