# The install works. A third web server then fails to start, and the first two keep serving.
workflows:
  - install
  - workflow: scale
    parameters: { scalable_entity_name: web, delta: 1 }
    operations:
      - { node: web, operation: start, outcome: abort, message: out of memory }
    crash_sweep: true
    expect:
      status: failed
      error: out of memory
      least_started: { web: 2 }
