tosca_definitions_version: cloudify_dsl_1_3
imports: [cloudify/types/types.yaml]
plugins:
  cloud: {executor: host_agent}
  other: {executor: manager, install: false}
node_types:
  Service:
    interfaces:
      life:
        create:
          implementation: cloud.tasks.create
          inputs: {image: {}}
node_templates:
  service:
    type: Service
    interfaces:
      life:
        configure: scripts/absent.sh
        start: clod.tasks.start
        stop: {implementation: other.stop, max_retries: -2}
workflows:
  backup: absent.py
