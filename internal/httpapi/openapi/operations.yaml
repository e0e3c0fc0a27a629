paths:
  /v1/check:
    post:
      operationId: check
      tags: [operations]
      summary: Verify the stored structures
      x-complexity: O(n log n) for each table
      parameters:
        - {name: repair, in: query, description: Rebuilds what can be derived again., schema: {type: boolean, default: false}}
      responses:
        "200":
          description: What was checked and found.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [tables, rows, faults, repaired]
                properties:
                  tables: {type: integer, format: int64}
                  rows: {type: integer, format: int64}
                  faults: {type: array, items: {type: string}}
                  repaired: {type: array, items: {type: string}}
        default: {$ref: "#/components/responses/Problem"}

  /v1/backup:
    get:
      operationId: backup
      tags: [operations]
      summary: Stream the whole store as of one moment
      x-complexity: O(all entries and keyed state), while writes go on
      responses:
        "200":
          description: A checksummed stream that `laurel restore` reads.
          content:
            application/octet-stream:
              schema: {type: string, format: binary}
        default: {$ref: "#/components/responses/Problem"}

  /v1/version:
    get:
      operationId: getVersion
      tags: [operations]
      summary: Read the server's version
      x-complexity: O(1)
      responses:
        "200":
          description: The version.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [version]
                properties:
                  version: {type: string}
        default: {$ref: "#/components/responses/Problem"}

  /v1/openapi.yaml:
    get:
      operationId: getDescription
      tags: [operations]
      summary: Read this description
      x-complexity: O(1)
      security: []
      responses:
        "200":
          description: An OpenAPI document.
          content:
            application/yaml:
              schema: {type: object}
        default: {$ref: "#/components/responses/Problem"}

  /healthz:
    get:
      operationId: getHealth
      tags: [operations]
      summary: Ask whether the process is alive
      description: Answers while the data is still loading.
      x-complexity: O(1)
      security: []
      responses:
        "200": {$ref: "#/components/responses/OK"}
        default: {$ref: "#/components/responses/Problem"}

  /readyz:
    get:
      operationId: getReadiness
      tags: [operations]
      summary: Ask whether the server takes writes and every answer is exact
      description: If not, the answer is `unavailable`.
      x-complexity: O(1)
      security: []
      responses:
        "200": {$ref: "#/components/responses/OK"}
        default: {$ref: "#/components/responses/Problem"}
