tosca_definitions_version: cloudify_dsl_1_3

description: >
  A web page that counts its visits in a store of its own. Both tiers are small Java servers on free
  loopback ports, and need only a JDK and a shell.

imports:
  - cloudify/types/types.yaml

inputs:
  greeting:
    description: What the page says.
    type: string
    default: Hello from Orrery
  port:
    description: The page's port, or 0 for any free one.
    type: integer
    default: 0

node_types:
  hello.Server:
    derived_from: cloudify.nodes.Root
    properties:
      program:
        description: The main class, in src/.
        type: string
      port:
        type: integer
        default: 0
    interfaces:
      cloudify.interfaces.lifecycle:
        create: scripts/create.sh
        start: scripts/start.sh
        stop: scripts/stop.sh
        delete: scripts/delete.sh

node_templates:
  store:
    type: hello.Server
    properties:
      program: Store

  web:
    type: hello.Server
    properties:
      program: Web
      port: {get_input: port}
    interfaces:
      cloudify.interfaces.lifecycle:
        start:
          implementation: scripts/start.sh
          inputs:
            GREETING: {get_input: greeting}
            STORE_URL: {get_attribute: [store, url]}
    relationships:
      - type: cloudify.relationships.connected_to
        target: store

outputs:
  url:
    description: Where the page answers.
    value: {get_attribute: [web, url]}
