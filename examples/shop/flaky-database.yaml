usual_duration: 2s

operations:
  - node: database
    operation: start
    attempts:
      - { outcome: fail, message: the disk is not ready, times: 2, duration: 5s }
      - { duration: 30s, set: { port: 5432 } }
  - node: "web#2"
    operation: create
    duration: 1m

crashes:
  - { node: database, after: configure }
