plugins:
  pool:
    executor: central_deployment_agent
    package_name: address-pool-plugin
    package_version: '1.0'

node_types:
  pool.nodes.Address:
    derived_from: cloudify.nodes.VirtualIP
    properties:
      pool: {type: string, description: The file that holds the leases.}
      network: {type: string, default: 10.0.0.0/28}
    interfaces:
      cloudify.interfaces.lifecycle:
        create: pool.address_pool.lease
        delete: pool.address_pool.release

workflows:
  report: pool.address_pool.report
