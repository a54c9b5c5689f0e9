node_types:
  Web: {}
  Db:
    derived_from: Wb
