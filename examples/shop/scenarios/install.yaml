# The database needs three attempts to start, and the web servers wait for it.
operations:
  - node: database
    operation: start
    attempts:
      - { outcome: fail, message: the disk is not ready, times: 2 }
      - { set: { port: 5432 } }

runs: 20

expect:
  order: [database.start, web.create]
  attempts: { database.start: 3 }
  outputs: { database_port: 5432 }
  duration: { at_most: 1m }
