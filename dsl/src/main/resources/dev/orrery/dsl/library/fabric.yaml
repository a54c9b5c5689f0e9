# The fabric plugin has tasks and no types.

plugins:
  fabric: {executor: central_deployment_agent, package_name: cloudify-fabric-plugin, install: false}
