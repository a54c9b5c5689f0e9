# A planted bug: scenarios/rollout.yaml, with HastyRollout.
blueprint: ../blueprint/blueprint.yaml
retry_interval: 15s

operations:
  - { node: web, operation: release.fetch, duration: 10s }

workflows:
  - install
  - workflow: hasty_rollout
    parameters: { version: v2 }
    runs: 50
    crash_sweep: true
    expect:
      least_started: { web: 2 }
