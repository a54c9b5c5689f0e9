tosca_definitions_version: tosca_2_0
service_template: {}
