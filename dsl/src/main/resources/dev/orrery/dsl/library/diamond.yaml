# The diamond plugin has tasks and no types.

plugins:
  diamond: {executor: host_agent, package_name: cloudify-diamond-plugin, install: false}
