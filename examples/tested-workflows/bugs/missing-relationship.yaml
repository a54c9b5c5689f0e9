# A planted bug: scenarios/install.yaml, with a blueprint that lacks a relationship.
blueprint: ../blueprint/missing-relationship.yaml
retry_interval: 15s

operations:
  - { node: volume, operation: create, set: { path: /volumes/1 } }
  - { node: web, operation: create, duration: 10s }
  - { node: web, operation: configure, set: { volume: { get_attribute: [volume, path] } } }

# Without this line, the first run already fails: it sees the get_attribute. A script that read the
# path through ctx would not be seen, and only the seeds would find the bug.
allow_missing_relationships: true

runs: 50

workflows:
  - workflow: install
    expect:
      outputs: { volumes: [/volumes/1, /volumes/1, /volumes/1] }
  - uninstall
