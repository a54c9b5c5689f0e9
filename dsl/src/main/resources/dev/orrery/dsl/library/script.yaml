# The base types declare this plugin too, so only a blueprint without them needs it.

plugins:
  script: {executor: host_agent, install: false}
