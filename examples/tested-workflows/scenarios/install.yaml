# Every web server gets the volume's path, however slow the volume is.
blueprint: ../blueprint/blueprint.yaml
retry_interval: 15s

operations:
  - { node: volume, operation: create, set: { path: /volumes/1 } }
  - { node: web, operation: create, duration: 10s }
  - { node: web, operation: configure, set: { volume: { get_attribute: [volume, path] } } }

runs: 50

workflows:
  - workflow: install
    expect:
      outputs: { volumes: [/volumes/1, /volumes/1, /volumes/1] }
  - uninstall
