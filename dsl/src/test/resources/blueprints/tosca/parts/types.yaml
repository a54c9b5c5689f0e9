capability_types:
  Data:
    derived_from: tosca:Endpoint.Database
    properties: {port: 5432}

node_types:
  Store:
    capabilities: {data: Data}
