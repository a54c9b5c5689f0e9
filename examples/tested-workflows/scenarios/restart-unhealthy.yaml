# The Python workflow restarts the second web server and no other, wherever the engine crashes.
blueprint: ../blueprint/blueprint.yaml

workflows:
  - install
  - workflow: restart_unhealthy
    operations:
      - { node: web, operation: health.check, returns: true }
      - { node: "web#2", operation: health.check, returns: false }
    crash_sweep: true
    expect:
      order: ["web#2.stop", "web#2.start"]
      attempts: { web.stop: 1 }
      least_started: { web: 2 }
