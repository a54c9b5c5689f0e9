# A shop of workers around one ledger, all in a folder of this machine.
tosca_definitions_version: tosca_simple_yaml_1_3

interface_types:
  shop.Upkeep:
    operations: {drain: {}, resume: {}}

node_types:
  shop.Ledger:
    properties:
      folder: {type: string}
      quota: {type: scalar-unit.size, default: 10 MB, constraints: [{less_or_equal: 1 GB}]}
    attributes:
      file: {type: string}
    capabilities:
      books: tosca.capabilities.Endpoint.Database
    interfaces:
      Standard:
        inputs:
          folder: {type: string, value: {get_property: [SELF, folder]}}
        operations:
          create:
            implementation: playbooks/open.yaml
            outputs: {path: [SELF, file]}
          delete: playbooks/close.yaml

  shop.Worker:
    attributes:
      badge: {type: string}
    capabilities:
      scalable: tosca.capabilities.Scalable
    requirements:
      - ledger: {capability: tosca.capabilities.Endpoint.Database, relationship: ConnectsTo}
    interfaces:
      Standard:
        inputs: &signing
          id: {type: string, value: {get_attribute: [SELF, tosca_id]}}
          ledger: {type: string, value: {get_attribute: [SELF, ledger, file]}}
        operations:
          start:
            implementation: scripts/sign.sh
            inputs: {what: starts}
            outputs: {BADGE: [SELF, badge]}
          stop: {implementation: scripts/sign.sh, inputs: {what: stops}}
      Upkeep:
        type: shop.Upkeep
        inputs: *signing
        operations: {drain: scripts/sign.sh, resume: scripts/sign.sh}

topology_template:
  inputs:
    folder: {type: string, default: /tmp/orrery-shop}

  node_templates:
    ledger:
      type: shop.Ledger
      properties: {folder: {get_input: folder}}

    # Its requirement is not assigned, and finds the one node that has the capability.
    worker:
      type: shop.Worker
      capabilities:
        scalable:
          properties: {min_instances: 1, default_instances: 2, max_instances: 5}

  workflows:
    stocktake:
      description: Has the workers pause, and then go on.
      inputs:
        reason: {type: string, default: the stocktake}
      preconditions:
        - {target: ledger, condition: [{state: [{equal: started}]}]}
      steps:
        pause:
          target: worker
          activities:
            - call_operation:
                operation: Upkeep.drain
                inputs: {what: {concat: [pauses for, ' ', {get_input: reason}]}}
          on_success: [go_on]
        go_on:
          target: worker
          activities:
            - call_operation: {operation: Upkeep.resume, inputs: {what: goes on}}

  outputs:
    ledger: {value: {get_attribute: [ledger, file]}}
