tosca_definitions_version: cloudify_dsl_1_5

description: Puts a page on a machine that you can log in to.

imports:
  - cloudify/types/types.yaml
  - plugin:cloudify-fabric-plugin

inputs:
  ip: {type: string, description: The machine's name or address.}
  user: {type: string}
  key: {type: string, description: The private key's file., default: ~/.ssh/id_ed25519}
  folder: {type: string, description: A new folder on that machine., default: orrery-site}

node_templates:
  machine:
    type: cloudify.nodes.Compute
    properties:
      ip: {get_input: ip}
      agent_config:
        user: {get_input: user}
        key: {get_input: key}

  site:
    type: cloudify.nodes.ApplicationModule
    relationships:
      - type: cloudify.relationships.contained_in
        target: machine
    interfaces:
      cloudify.interfaces.lifecycle:
        # A script of a node in a host runs on that host.
        create:
          implementation: scripts/create.sh
          inputs: {folder: {get_input: folder}}
        # The fabric plugin needs no host node: fabric_env can name any machine.
        delete:
          implementation: fabric.fabric_plugin.tasks.run_commands
          inputs:
            commands:
              - rm -f "$folder/index.html"
              - if [ -d "$folder" ]; then rmdir "$folder"; fi
            fabric_env:
              user: {get_input: user}
              key_filename: {get_input: key}
              shell_env: {folder: {get_input: folder}}

outputs:
  page:
    value: {get_attribute: [site, page]}
