plugins:
  tally:
    executor: central_deployment_agent
    package_name: tally-plugin
    package_version: '1.0'

node_types:
  tally.nodes.Counter:
    derived_from: cloudify.nodes.Root
    interfaces:
      cloudify.interfaces.lifecycle:
        create: tally.tally.count
        delete: tally.tally.count
      rounds:
        first: tally.tally.count
        second: tally.tally.count
        third: tally.tally.count
