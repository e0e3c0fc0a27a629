paths:
  /v1/boards/{board}/tiers:
    parameters:
      - $ref: "#/components/parameters/board"
    get:
      operationId: listTiers
      tags: [standings]
      summary: Count the entries of each tier
      x-complexity: O(tiers × log n)
      security: [{key: []}, {}]
      parameters:
        - $ref: "#/components/parameters/partition"
        - $ref: "#/components/parameters/period"
        - $ref: "#/components/parameters/snapshot"
        - $ref: "#/components/parameters/compare"
      responses:
        "200":
          description: The tiers, best first. There are none on a board without `tiers`.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [total, tiers]
                properties:
                  total: {$ref: "#/components/schemas/Total"}
                  period: {$ref: "#/components/schemas/PeriodID"}
                  tiers:
                    type: array
                    items:
                      type: object
                      additionalProperties: false
                      required: [name, total]
                      properties:
                        name: {$ref: "#/components/schemas/Tier"}
                        total: {type: integer, format: int64, minimum: 0}
        default: {$ref: "#/components/responses/Problem"}

  /v1/boards/{board}/histogram:
    parameters:
      - $ref: "#/components/parameters/board"
    get:
      operationId: getHistogram
      tags: [standings]
      summary: Count the entries by their first field
      x-complexity: O(buckets × log n)
      security: [{key: []}, {}]
      parameters:
        - $ref: "#/components/parameters/partition"
        - $ref: "#/components/parameters/period"
        - $ref: "#/components/parameters/snapshot"
        - $ref: "#/components/parameters/compare"
        - name: buckets
          in: query
          description: The most buckets wanted. Their width is 1, 2 or 5 times a power of ten, so there may be fewer.
          schema: {type: integer, minimum: 2, maximum: 200, default: 20}
        - $ref: "#/components/parameters/min"
        - $ref: "#/components/parameters/max"
      responses:
        "200":
          description: Adjacent buckets, lowest values first, with exact counts. Each includes its `min` and its `max`.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [total, buckets]
                properties:
                  total: {$ref: "#/components/schemas/Total"}
                  period: {$ref: "#/components/schemas/PeriodID"}
                  buckets:
                    type: array
                    items:
                      type: object
                      additionalProperties: false
                      required: [min, max, count]
                      properties:
                        min: {$ref: "#/components/schemas/Number"}
                        max: {$ref: "#/components/schemas/Number"}
                        count: {type: integer, format: int64, minimum: 0}
        default: {$ref: "#/components/responses/Problem"}

components:
  schemas:
    Tier: {type: string, description: The name of a tier.}
    TierRank: {type: integer, format: int64, minimum: 1, description: The rank within the tier.}
    Tiers:
      type: object
      description: Named bands of each table. An entry is in the best level that it reaches, and those who share a rank share a tier.
      additionalProperties: false
      required: [levels]
      properties:
        by: {type: string, enum: [score, rank, percent], default: score}
        levels:
          type: array
          minItems: 1
          maxItems: 50
          items:
            type: object
            additionalProperties: false
            required: [name]
            properties:
              name: {$ref: "#/components/schemas/Tier"}
              from:
                description: The worst score, rank or percentage that reaches the level. Without it, the level takes the rest.
                allOf: [{$ref: "#/components/schemas/Number"}]
