# The install works. The new version then does not start, and only one web server is lost to it.
blueprint: ../blueprint/blueprint.yaml

workflows:
  - install
  - workflow: rollout
    parameters: { version: v2 }
    operations:
      - { node: web, operation: start, outcome: abort, message: v2 is broken }
    expect:
      status: failed
      error: v2 is broken
      attempts: { web.stop: 1 }
      least_started: { web: 2 }
