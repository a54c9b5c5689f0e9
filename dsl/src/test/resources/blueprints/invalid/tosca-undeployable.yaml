tosca_definitions_version: tosca_simple_yaml_1_3

topology_template:
  node_templates:
    tiny:
      type: Compute
      capabilities: {host: {properties: {num_cpus: 1}}}
    blank: {type: Compute}
    existing: {type: Database, directives: [select], requirements: [{host: dbms}]}
    dbms:
      type: DBMS
      requirements:
        - host:
            node_filter:
              capabilities: [{host: {properties: [{num_cpus: {in_range: [2, 4]}}]}}]
    hen: {type: tosca.nodes.Root, requirements: [{dependency: egg}]}
    egg: {type: tosca.nodes.Root, requirements: [{dependency: hen}]}
