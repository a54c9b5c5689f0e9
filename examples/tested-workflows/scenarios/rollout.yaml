# Two of the three web servers serve at every moment of a rollout.
blueprint: ../blueprint/blueprint.yaml
retry_interval: 15s

operations:
  - { node: web, operation: release.fetch, duration: 10s }

workflows:
  - install
  - workflow: rollout
    parameters: { version: v2 }
    runs: 50
    crash_sweep: true
    expect:
      least_started: { web: 2 }
