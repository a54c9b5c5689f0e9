plugins:
  # The Java plugin, from the jar.
  volumes:
    executor: central_deployment_agent
    install: false

node_types:
  Volume:
    derived_from: cloudify.nodes.Root
    interfaces:
      cloudify.interfaces.lifecycle:
        create: volumes.create
        delete: volumes.delete

  Web:
    derived_from: cloudify.nodes.Root
    interfaces:
      cloudify.interfaces.lifecycle:
        create: scripts/operations.py
        configure:
          implementation: scripts/operations.py
          inputs:
            volume: { default: { get_attribute: [volume, path] } }
        start: scripts/operations.py
        stop: scripts/operations.py
        delete: scripts/operations.py
      release:
        fetch: scripts/operations.py
      health:
        check: scripts/operations.py

# The Java workflow "rollout" needs no entry: every deployment has it.
workflows:
  restart_unhealthy: workflows/restart_unhealthy.py
