openapi: 3.0.3
info:
  title: Orrery
  version: '1'
  description: >
    Cloudify's REST API v3.1, and Orrery's own routes. x-role is the least role that may use one.
    A list also takes any field of its items as a filter, as in ?deployment_id=shop.
    Where a platform authenticates, its credentials replace the schemes here, and tokens and log-ins are refused.
security: [{basic: []}, {token: []}, {bearer: []}, {session: []}]

paths:
  /health:
    get:
      summary: Whether the process answers
      x-role: nobody
      security: []
      responses: {'200': {$ref: '#/components/responses/object'}, default: &error {$ref: '#/components/responses/error'}}
  /ready:
    get:
      summary: Whether the database does too; 503 if not
      x-role: nobody
      security: []
      responses: {'200': {$ref: '#/components/responses/object'}, default: *error}
  /metrics:
    get:
      summary: Metrics in Prometheus's text format
      x-role: viewer
      responses: {'200': {description: Done, content: {text/plain: {}}}, default: *error}
  /api/version:
    get:
      summary: The release of Cloudify's API
      x-role: viewer
      responses: {'200': {$ref: '#/components/responses/object'}, default: *error}
  /api/v3.1/status:
    get:
      summary: The server's status
      x-role: viewer
      responses: {'200': {$ref: '#/components/responses/object'}, default: *error}
  /api/v3.1/maintenance:
    get:
      summary: Always deactivated
      x-role: viewer
      responses: {'200': {$ref: '#/components/responses/object'}, default: *error}
  /api/v3.1/provider/context:
    get:
      summary: The provider context, whose key cloudify is the bootstrap context
      x-role: viewer
      responses: {'200': {$ref: '#/components/responses/object'}, default: *error}
    post:
      summary: Store the body's context, in place of any stored before
      x-role: admin
      responses: {'201': {$ref: '#/components/responses/object'}, default: *error}
  /api/v3.1/config:
    get:
      summary: An empty list
      x-role: viewer
      responses: {'200': {$ref: '#/components/responses/list'}, default: *error}
  /api/v3.1/managers:
    get:
      summary: A list of this one server
      x-role: viewer
      responses: {'200': {$ref: '#/components/responses/list'}, default: *error}
  /api/v3.1/brokers:
    get:
      summary: A list of this one server
      x-role: viewer
      responses: {'200': {$ref: '#/components/responses/list'}, default: *error}
  /api/v3.1/db-nodes:
    get:
      summary: A list of this one server
      x-role: viewer
      responses: {'200': {$ref: '#/components/responses/list'}, default: *error}
  /api/v3.1/tokens:
    get:
      summary: One's own tokens; for an admin, all
      x-role: viewer
      parameters: &list
        - {$ref: '#/components/parameters/_include'}
        - {$ref: '#/components/parameters/_offset'}
        - {$ref: '#/components/parameters/_size'}
        - {$ref: '#/components/parameters/_sort'}
        - {$ref: '#/components/parameters/_search'}
      responses: {'200': {$ref: '#/components/responses/list'}, default: *error}
    post:
      summary: Make a token, whose value shows only here
      x-role: viewer
      requestBody: {$ref: '#/components/requestBodies/Token'}
      responses: {'200': {$ref: '#/components/responses/object'}, default: *error}
  /api/v3.1/tokens/{id}:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      summary: A token
      x-role: viewer
      responses: {'200': {$ref: '#/components/responses/object'}, default: *error}
    delete:
      summary: Revoke a token
      x-role: viewer
      responses: {'204': {$ref: '#/components/responses/none'}, default: *error}
  /api/v3.1/secrets:
    get:
      summary: Secrets, without values
      x-role: viewer
      parameters: *list
      responses: {'200': {$ref: '#/components/responses/list'}, default: *error}
  /api/v3.1/secrets/{id}/users:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      summary: The deployments that read a secret, and their stale instances
      x-role: viewer
      responses: {'200': {$ref: '#/components/responses/list'}, default: *error}
  /api/v3.1/secrets/{id}:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      summary: A secret and its value
      x-role: operator
      responses: {'200': {$ref: '#/components/responses/object'}, default: *error}
    put:
      summary: Store a secret
      x-role: operator
      requestBody: {$ref: '#/components/requestBodies/Secret'}
      responses: {'200': {$ref: '#/components/responses/object'}, default: *error}
    patch:
      summary: Change a secret
      x-role: operator
      requestBody: {$ref: '#/components/requestBodies/Secret'}
      responses: {'200': {$ref: '#/components/responses/object'}, default: *error}
    delete:
      summary: Delete a secret. One that a deployment reads needs force
      x-role: operator
      parameters: [{$ref: '#/components/parameters/force'}]
      responses: {'204': {$ref: '#/components/responses/none'}, default: *error}
  /api/v3.1/blueprints:
    get:
      summary: Blueprints
      x-role: viewer
      parameters: *list
      responses: {'200': {$ref: '#/components/responses/list'}, default: *error}
  /api/v3.1/searches/blueprints:
    post:
      summary: Blueprints that meet rules
      x-role: viewer
      parameters: *list
      requestBody: {$ref: '#/components/requestBodies/Search'}
      responses: {'200': {$ref: '#/components/responses/list'}, default: *error}
  /api/v3.1/blueprints/{id}:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      summary: A blueprint and its plan
      x-role: viewer
      parameters: [{$ref: '#/components/parameters/_include'}]
      responses: {'200': {$ref: '#/components/responses/object'}, default: *error}
    put:
      summary: Upload a blueprint
      x-role: operator
      requestBody: {$ref: '#/components/requestBodies/Upload'}
      responses: {'201': {$ref: '#/components/responses/object'}, default: *error}
    delete:
      summary: Delete a blueprint
      x-role: operator
      parameters: [{$ref: '#/components/parameters/force'}]
      responses: {'204': {$ref: '#/components/responses/none'}, default: *error}
  /api/v3.1/blueprints/{id}/validate:
    parameters: [{$ref: '#/components/parameters/id'}]
    put:
      summary: Compile a blueprint and store nothing
      x-role: operator
      requestBody: {$ref: '#/components/requestBodies/Upload'}
      responses: {'204': {$ref: '#/components/responses/none'}, default: *error}
  /api/v3.1/blueprints/{id}/archive:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      summary: A blueprint's files
      x-role: operator
      responses: {'200': {description: Done, content: {application/gzip: {}}}, default: *error}
  /api/v3.1/deployments:
    get:
      summary: Deployments
      x-role: viewer
      parameters: *list
      responses: {'200': {$ref: '#/components/responses/list'}, default: *error}
  /api/v3.1/searches/deployments:
    post:
      summary: Deployments that meet rules
      x-role: viewer
      parameters: *list
      requestBody: {$ref: '#/components/requestBodies/Search'}
      responses: {'200': {$ref: '#/components/responses/list'}, default: *error}
  /api/v3.1/deployments/{id}:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      summary: A deployment
      x-role: viewer
      parameters: [{$ref: '#/components/parameters/_include'}]
      responses: {'200': {$ref: '#/components/responses/object'}, default: *error}
    put:
      summary: Make a deployment
      x-role: operator
      requestBody: {$ref: '#/components/requestBodies/Deployment'}
      responses: {'201': {$ref: '#/components/responses/object'}, default: *error}
    patch:
      summary: Replace its labels
      x-role: operator
      requestBody: {$ref: '#/components/requestBodies/Labels'}
      responses: {'200': {$ref: '#/components/responses/object'}, default: *error}
    delete:
      summary: Delete a deployment
      x-role: operator
      parameters:
        - {$ref: '#/components/parameters/force'}
        - {$ref: '#/components/parameters/recursive'}
      responses: {'204': {$ref: '#/components/responses/none'}, default: *error}
  /api/v3.1/deployments/{id}/outputs:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      summary: Its outputs, evaluated now
      x-role: viewer
      responses: {'200': {$ref: '#/components/responses/object'}, default: *error}
  /api/v3.1/deployments/{id}/capabilities:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      summary: Its capabilities, evaluated now
      x-role: viewer
      responses: {'200': {$ref: '#/components/responses/object'}, default: *error}
  /api/v3.1/deployments/{id}/revisions:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      summary: Its revisions, oldest first, with author, reason and outcome
      x-role: viewer
      responses: {'200': {$ref: '#/components/responses/list'}, default: *error}
  /api/v3.1/labels/deployments:
    get:
      summary: The keys of deployments' labels
      x-role: viewer
      responses: {'200': {$ref: '#/components/responses/list'}, default: *error}
  /api/v3.1/labels/deployments/{key}:
    parameters: [{$ref: '#/components/parameters/key'}]
    get:
      summary: The values of one key
      x-role: viewer
      responses: {'200': {$ref: '#/components/responses/list'}, default: *error}
  /api/v3.1/deployment-updates:
    get:
      summary: Updates
      x-role: viewer
      parameters: *list
      responses: {'200': {$ref: '#/components/responses/list'}, default: *error}
  /api/v3.1/deployment-updates/{id}:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      summary: An update
      x-role: viewer
      responses: {'200': {$ref: '#/components/responses/object'}, default: *error}
  /api/v3.1/deployment-updates/{id}/update/initiate:
    parameters: [{$ref: '#/components/parameters/id'}]
    post:
      summary: Preview or start an update of this deployment
      x-role: operator
      requestBody: {$ref: '#/components/requestBodies/Update'}
      responses: {'200': {$ref: '#/components/responses/object'}, default: *error}
  /api/v3.1/executions:
    get:
      summary: Executions
      x-role: viewer
      parameters: *list
      responses: {'200': {$ref: '#/components/responses/list'}, default: *error}
    post:
      summary: Start, queue or rehearse a workflow
      x-role: operator
      parameters: [{$ref: '#/components/parameters/Idempotency-Key'}]
      requestBody: {$ref: '#/components/requestBodies/Execution'}
      responses: {'201': {$ref: '#/components/responses/object'}, default: *error}
  /api/v3.1/executions/{id}:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      summary: An execution
      x-role: viewer
      parameters: [{$ref: '#/components/parameters/_include'}]
      responses: {'200': {$ref: '#/components/responses/object'}, default: *error}
    post:
      summary: Cancel or resume it
      x-role: operator
      requestBody: {$ref: '#/components/requestBodies/Action'}
      responses: {'200': {$ref: '#/components/responses/object'}, default: *error}
  /api/v3.1/execution-schedules:
    get:
      summary: Schedules
      x-role: viewer
      parameters: *list
      responses: {'200': {$ref: '#/components/responses/list'}, default: *error}
  /api/v3.1/execution-schedules/{id}:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      summary: A schedule
      x-role: viewer
      parameters: [{$ref: '#/components/parameters/deployment_id'}]
      responses: {'200': {$ref: '#/components/responses/object'}, default: *error}
    put:
      summary: Make a schedule
      x-role: operator
      parameters: [{$ref: '#/components/parameters/deployment_id'}]
      requestBody: {$ref: '#/components/requestBodies/Schedule'}
      responses: {'201': {$ref: '#/components/responses/object'}, default: *error}
    patch:
      summary: Change the fields that are not null
      x-role: operator
      parameters: [{$ref: '#/components/parameters/deployment_id'}]
      requestBody: {$ref: '#/components/requestBodies/Schedule'}
      responses: {'201': {$ref: '#/components/responses/object'}, default: *error}
    delete:
      summary: Delete a schedule
      x-role: operator
      parameters: [{$ref: '#/components/parameters/deployment_id'}]
      responses: {'204': {$ref: '#/components/responses/none'}, default: *error}
  /api/v3.1/audit:
    get:
      summary: The acts of the whole store
      description: Takes creator_name, execution_id, since, before, order_by, desc, offset and size, with no underscore.
      x-role: admin
      responses: {'200': {$ref: '#/components/responses/list'}, default: *error}
  /api/v3.1/events:
    get:
      summary: Events and log lines
      x-role: viewer
      parameters:
        - {$ref: '#/components/parameters/_include'}
        - {$ref: '#/components/parameters/_offset'}
        - {$ref: '#/components/parameters/_size'}
        - {$ref: '#/components/parameters/_sort'}
        - {$ref: '#/components/parameters/_search'}
        - {$ref: '#/components/parameters/_range'}
      responses: {'200': {$ref: '#/components/responses/list'}, default: *error}
  /api/v3.1/nodes:
    get:
      summary: Nodes
      description: With _evaluate_functions=true, which needs an operator, the functions in properties are evaluated.
      x-role: viewer
      parameters: *list
      responses: {'200': {$ref: '#/components/responses/list'}, default: *error}
  /api/v3.1/node-instances:
    get:
      summary: Node instances
      description: With _evaluate_functions=true, which needs an operator, the functions in runtime properties are evaluated.
      x-role: viewer
      parameters: *list
      responses: {'200': {$ref: '#/components/responses/list'}, default: *error}
  /api/v3.1/node-instances/{id}:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      summary: A node instance
      x-role: viewer
      parameters: [{$ref: '#/components/parameters/_include'}]
      responses: {'200': {$ref: '#/components/responses/object'}, default: *error}
    patch:
      summary: Set its state or runtime properties
      x-role: operator
      parameters: [{$ref: '#/components/parameters/force'}]
      requestBody: {$ref: '#/components/requestBodies/Instance'}
      responses: {'200': {$ref: '#/components/responses/object'}, default: *error}
  /orrery/v1/cluster:
    get:
      summary: The nodes, as this one sees them; none outside a cluster
      x-role: viewer
      responses: {'200': {$ref: '#/components/responses/object'}, default: *error}
  /orrery/v1/backup:
    get:
      summary: The whole store at one moment, without the master key
      x-role: admin
      responses: {'200': {description: Done, content: {application/gzip: {}}}, default: *error}
  /orrery/v1/openapi.yaml:
    get:
      summary: This description
      x-role: viewer
      responses: {'200': {description: Done, content: {application/yaml: {}}}, default: *error}
  /:
    get:
      summary: The console
      x-role: nobody
      security: []
      responses: {'200': {description: Done, content: {text/html: {}}}, default: *error}
  /console/{file}:
    parameters: [{$ref: '#/components/parameters/file'}]
    get:
      summary: One of the console's files
      x-role: nobody
      security: []
      responses: {'200': {description: Done}, default: *error}
  /orrery/v1/session:
    get:
      summary: The user and the role that the cookie stands for, or nulls. Under a platform, its user, or 401
      x-role: nobody
      security: []
      responses: {'200': {$ref: '#/components/responses/object'}, default: *error}
    post:
      summary: Log in with the body's username and password, and get the cookie
      x-role: nobody
      security: []
      parameters: [{$ref: '#/components/parameters/X-Orrery-Console'}]
      responses: {'200': {$ref: '#/components/responses/object'}, default: *error}
    delete:
      summary: Log out
      x-role: nobody
      security: []
      parameters: [{$ref: '#/components/parameters/X-Orrery-Console'}]
      responses: {'204': {description: Done}, default: *error}
  /orrery/v1/deployments:
    get:
      summary: Deployments with their last executions and links; the search covers names and labels
      x-role: viewer
      parameters:
        - {$ref: '#/components/parameters/_search'}
        - {$ref: '#/components/parameters/_offset'}
        - {$ref: '#/components/parameters/_size'}
      responses: {'200': {$ref: '#/components/responses/object'}, default: *error}
  /orrery/v1/deployments/{id}/overview:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      summary: Nodes with their instances counted by state, now or at a moment; always masked
      x-role: viewer
      parameters:
        - {$ref: '#/components/parameters/at'}
        - {$ref: '#/components/parameters/node'}
        - {$ref: '#/components/parameters/instance'}
        - {$ref: '#/components/parameters/state'}
      responses: {'200': {$ref: '#/components/responses/object'}, default: *error}
  /orrery/v1/deployments/{id}/changes:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      summary: A message whenever it may have changed, five a second at most. Also as a WebSocket
      x-role: viewer
      responses: {'200': {description: Done, content: {text/event-stream: {}}}, default: *error}
  /orrery/v1/blueprints/{id}/inputs:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      summary: The inputs that a blueprint declares, and which of them are sensitive
      x-role: viewer
      responses: {'200': {$ref: '#/components/responses/object'}, default: *error}
  /orrery/v1/deployments/{id}/workflows:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      summary: The workflows that can be started, with their parameters
      x-role: viewer
      responses: {'200': {$ref: '#/components/responses/object'}, default: *error}
  /orrery/v1/deployments/{id}/audit/moments:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      summary: The history's turning points, evenly thinned to a thousand at most
      x-role: viewer
      responses: {'200': {$ref: '#/components/responses/array'}, default: *error}
  /orrery/v1/executions/{id}/log:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      summary: The last 500 events and log lines that fit
      x-role: viewer
      parameters:
        - {$ref: '#/components/parameters/level'}
        - {$ref: '#/components/parameters/instance'}
        - {$ref: '#/components/parameters/search'}
        - {$ref: '#/components/parameters/only'}
      responses: {'200': {$ref: '#/components/responses/object'}, default: *error}
  /orrery/v1/feed:
    get:
      summary: Every event of the store after a position, and then as they come. Admins also get the acts
      x-role: viewer
      parameters: [{$ref: '#/components/parameters/after'}]
      responses: {'200': {description: Done, content: {text/event-stream: {}}}, default: *error}
  /orrery/v1/feed/position:
    get:
      summary: The position after which the feed gives only what happens from now on
      x-role: viewer
      responses: {'200': {$ref: '#/components/responses/object'}, default: *error}
  /orrery/v1/webhooks:
    get:
      summary: The webhooks, each with its lag and its last error
      x-role: admin
      responses: {'200': {$ref: '#/components/responses/array'}, default: *error}
  /orrery/v1/webhooks/{id}:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      summary: A webhook, without its secret
      x-role: admin
      responses: {'200': {$ref: '#/components/responses/object'}, default: *error}
    put:
      summary: Create a webhook. Only this answer has its secret
      x-role: admin
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [url]
              additionalProperties: false
              properties:
                url: {type: string}
                types: {type: array, items: {type: string}}
                labels: {type: array, items: {type: string, example: 'env:prod'}}
                secret: {type: string}
      responses: {'201': {$ref: '#/components/responses/object'}, default: *error}
    delete:
      summary: Delete a webhook
      x-role: admin
      responses: {'204': {description: Done}, default: *error}
  /orrery/v1/deployments/{id}/stream:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      summary: Journaled events as they come
      x-role: viewer
      parameters: [{$ref: '#/components/parameters/after'}]
      responses: {'200': {description: Done, content: {text/event-stream: {}}}, default: *error}
  /orrery/v1/deployments/{id}/audit/events:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      summary: The history
      x-role: viewer
      parameters:
        - {$ref: '#/components/parameters/execution_id'}
        - {$ref: '#/components/parameters/instance'}
        - {$ref: '#/components/parameters/type'}
        - {$ref: '#/components/parameters/since'}
        - {$ref: '#/components/parameters/until'}
      responses: {'200': {$ref: '#/components/responses/array'}, default: *error}
  /orrery/v1/deployments/{id}/audit/state:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      summary: The state at a moment
      x-role: viewer
      parameters: [{$ref: '#/components/parameters/at'}]
      responses: {'200': {$ref: '#/components/responses/object'}, default: *error}
  /orrery/v1/deployments/{id}/audit/diff:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      summary: What changed between two moments
      x-role: viewer
      parameters:
        - {$ref: '#/components/parameters/from'}
        - {$ref: '#/components/parameters/to'}
      responses: {'200': {$ref: '#/components/responses/array'}, default: *error}
  /orrery/v1/deployments/{id}/audit/inputs:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      summary: The inputs that each attempt was given
      x-role: viewer
      parameters:
        - {$ref: '#/components/parameters/execution_id'}
        - {$ref: '#/components/parameters/instance'}
        - {$ref: '#/components/parameters/since'}
        - {$ref: '#/components/parameters/until'}
      responses: {'200': {$ref: '#/components/responses/array'}, default: *error}
  /orrery/v1/deployments/{id}/audit/why:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      summary: Each value of a runtime property
      x-role: viewer
      parameters:
        - {$ref: '#/components/parameters/instance'}
        - {$ref: '#/components/parameters/property'}
      responses: {'200': {$ref: '#/components/responses/array'}, default: *error}
  /orrery/v1/deployments/{id}/audit/verify:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      summary: Check the seals
      x-role: viewer
      parameters: [{$ref: '#/components/parameters/expect'}]
      responses: {'200': {$ref: '#/components/responses/object'}, default: *error}
  /orrery/v1/deployments/{id}/audit/timeline:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      summary: An execution's attempts
      x-role: viewer
      parameters: [{$ref: '#/components/parameters/execution_id'}]
      responses: {'200': {$ref: '#/components/responses/object'}, default: *error}
  /orrery/v1/deployments/{id}/audit/export:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      summary: The history as one file
      x-role: viewer
      parameters:
        - {name: with_files, in: query, schema: {type: boolean}, description: "Also the blueprints' files, for an operator"}
      responses: {'200': {description: Done, content: {application/x-ndjson: {}}}, default: *error}
  /orrery/v1/deployments/{id}/audit/report:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      summary: The history as one page
      x-role: viewer
      responses: {'200': {description: Done, content: {text/html: {}}}, default: *error}
  /orrery/v1/deployments/{id}/history:
    parameters: [{$ref: '#/components/parameters/id'}]
    delete:
      summary: Purge a deleted deployment
      x-role: admin
      responses: {'204': {$ref: '#/components/responses/none'}, default: *error}
  /orrery/v1/deployments/{id}/simulations:
    parameters: [{$ref: '#/components/parameters/id'}]
    post:
      summary: Rehearse a workflow on a copy. A Python workflow's script really runs on the server
      x-role: operator
      requestBody: {$ref: '#/components/requestBodies/Simulation'}
      responses: {'200': {$ref: '#/components/responses/object'}, default: *error}
  /orrery/v1/calls/{service}/{method}:
    parameters: [{$ref: '#/components/parameters/service'}, {$ref: '#/components/parameters/method'}]
    post:
      summary: For the command line of this version only. Each call has its own role
      x-role: viewer
      responses: {'200': {$ref: '#/components/responses/object'}, default: *error}
  /orrery/v1/watches/{id}:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      summary: For the command line only
      x-role: viewer
      parameters: [{$ref: '#/components/parameters/deployment_id'}]
      responses: {'200': {description: Done, content: {application/x-ndjson: {}}}, default: *error}
    delete:
      summary: For the command line only
      x-role: viewer
      responses: {'204': {$ref: '#/components/responses/none'}, default: *error}

components:
  securitySchemes:
    basic: {type: http, scheme: basic}
    token: {type: apiKey, in: header, name: Authentication-Token}
    bearer: {type: http, scheme: bearer}
    session: {type: apiKey, in: cookie, name: orrery-session}

  parameters:
    id: {name: id, in: path, required: true, schema: {type: string}}
    key: {name: key, in: path, required: true, schema: {type: string}}
    service: {name: service, in: path, required: true, schema: {type: string}}
    method: {name: method, in: path, required: true, schema: {type: string}}
    Idempotency-Key: {name: Idempotency-Key, in: header, description: "A repeat gets the first execution. Another request with the key gets 409.", schema: {type: string}}
    _include: {name: _include, in: query, schema: {type: string}, description: "Only these fields, with commas"}
    _offset: {name: _offset, in: query, schema: {type: integer}}
    _size: {name: _size, in: query, schema: {type: integer}, description: 1000 by default; for events 10000}
    _sort: {name: _sort, in: query, schema: {type: string}, description: "A field, after a minus for descending"}
    _search: {name: _search, in: query, schema: {type: string}, description: A part of the id}
    _range: {name: _range, in: query, schema: {type: string}, description: "FIELD,FROM,TO"}
    force: {name: force, in: query, schema: {type: boolean}}
    recursive: {name: recursive, in: query, schema: {type: boolean}}
    deployment_id: {name: deployment_id, in: query, schema: {type: string}}
    execution_id: {name: execution_id, in: query, schema: {type: string}}
    after: {name: after, in: query, schema: {type: integer}, description: The last position that was seen}
    instance: {name: instance, in: query, schema: {type: string}, description: An instance or a node}
    file: {name: file, in: path, required: true, schema: {type: string}}
    node: {name: node, in: query, schema: {type: string}, description: The node to show in detail}
    state: {name: state, in: query, schema: {type: string}, description: Lists only its instances in this state}
    level: {name: level, in: query, schema: {type: string, enum: [debug, info, warning, error]}}
    search: {name: search, in: query, schema: {type: string}}
    only: {name: only, in: query, schema: {type: string, enum: [output, events]}}
    X-Orrery-Console: {name: X-Orrery-Console, in: header, required: true, schema: {type: string}}
    property: {name: property, in: query, schema: {type: string}}
    type: {name: type, in: query, schema: {type: string}}
    since: {name: since, in: query, schema: {type: string}}
    until: {name: until, in: query, schema: {type: string}}
    at: {name: at, in: query, schema: {type: string}, description: "A position, a time, first or latest"}
    from: {name: from, in: query, schema: {type: string}, description: "A position, a time, first or latest"}
    to: {name: to, in: query, schema: {type: string}, description: "A position, a time, first or latest"}
    expect: {name: expect, in: query, schema: {type: string}, description: A seal's digest}

  requestBodies:
    Token:
      content:
        application/json:
          schema:
            type: object
            properties:
              description: {type: string}
              expiration_date: {type: string}
    Secret:
      content:
        application/json:
          schema:
            type: object
            properties:
              value: {type: string}
              update_if_exists: {type: boolean}
              is_hidden_value: {type: boolean}
    Search:
      content:
        application/json:
          schema:
            type: object
            properties:
              filter_rules: {type: array, items: {type: object}}
    Deployment:
      content:
        application/json:
          schema:
            type: object
            required: [blueprint_id]
            properties:
              blueprint_id: {type: string}
              inputs: {type: object}
              labels: {type: array, items: {type: object}}
              display_name: {type: string}
    Labels:
      content:
        application/json:
          schema:
            type: object
            required: [labels]
            properties:
              labels: {type: array, items: {type: object}}
    Update:
      content:
        application/json:
          schema:
            type: object
            properties:
              blueprint_id: {type: string}
              inputs: {type: object}
              preview: {type: boolean}
              queue: {type: boolean}
              time_limit: {oneOf: [{type: number}, {type: string}], description: 'Seconds, or a text such as 10min'}
              task_retries: {type: integer, description: '-1 for no limit'}
              task_retry_interval: {oneOf: [{type: number}, {type: string}], description: Seconds}
              to_revision: {type: integer}
              reinstall_list: {type: array, items: {type: string}}
              max_unavailable: {oneOf: [{type: integer}, {type: string}]}
              rollback_on_failure: {type: boolean}
              skip_install: {type: boolean}
              skip_uninstall: {type: boolean}
              skip_reinstall: {type: boolean}
              skip_drift_check: {type: boolean}
              skip_heal: {type: boolean}
              force_reinstall: {type: boolean}
              ignore_failure: {type: boolean}
    Execution:
      content:
        application/json:
          schema:
            type: object
            required: [deployment_id, workflow_id]
            properties:
              deployment_id: {type: string}
              workflow_id: {type: string}
              parameters: {type: object}
              allow_custom_parameters: {type: boolean}
              force: {type: boolean}
              queue: {type: boolean}
              time_limit: {oneOf: [{type: number}, {type: string}], description: 'Seconds, or a text such as 10min'}
              task_retries: {type: integer, description: '-1 for no limit'}
              task_retry_interval: {oneOf: [{type: number}, {type: string}], description: Seconds}
              dry_run: {type: boolean}
    Action:
      content:
        application/json:
          schema:
            type: object
            required: [action]
            properties:
              action: {type: string, enum: [cancel, force-cancel, kill, resume, force-resume]}
    Schedule:
      content:
        application/json:
          schema:
            type: object
            properties:
              workflow_id: {type: string}
              parameters: {type: object}
              execution_arguments:
                type: object
                description: allow_custom_parameters, force, time_limit, task_retries and task_retry_interval, as for an execution
              since: {type: string}
              until: {type: string}
              timezone: {type: string}
              recurrence: {type: string}
              count: {type: integer}
              weekdays: {type: array, items: {type: string}}
              rrule: {type: string}
              slip: {type: integer}
              stop_on_fail: {type: boolean}
              enabled: {type: boolean}
    Instance:
      content:
        application/json:
          schema:
            type: object
            properties:
              version: {type: integer}
              state: {type: string}
              runtime_properties: {type: object}
    Simulation:
      content:
        application/json:
          schema:
            type: object
            required: [workflow_id]
            properties:
              workflow_id: {type: string}
              parameters: {type: object}
              seed: {type: integer}
              runs: {type: integer}
              random_faults: {type: boolean}
              check_resources: {type: boolean}
              crash_sweep: {type: boolean}
    Upload:
      content:
        multipart/form-data:
          schema:
            type: object
            properties:
              params: {type: string}
              blueprint_archive: {type: string, format: binary}

  responses:
    none: {description: Done}
    object: {description: Done, content: {application/json: {schema: {type: object}}}}
    array: {description: Done, content: {application/json: {schema: {type: array, items: {type: object}}}}}
    list:
      description: A page. metadata.pagination has total, size and offset
      content:
        application/json:
          schema: {type: object, properties: {items: {type: array, items: {}}, metadata: {type: object}}}
    error:
      description: A refusal. 429 and 503 come with Retry-After
      content:
        application/json:
          schema: {type: object, properties: {message: {type: string}, error_code: {type: string}}}
