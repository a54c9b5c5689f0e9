tosca_definitions_version: tosca_simple_yaml_1_1

topology_template:
  node_templates:
    vm: {type: Compute}
  workflows:
    loop:
      steps:
        first:
          target: vm
          activities: [{set_state: happy}, {call_operation: Standard.reboot}, {inline: loop}]
          on_success: [second, thrid]
        second:
          target: vms
          activities: [{delegate: upgrade}]
          on_failure: [first]
