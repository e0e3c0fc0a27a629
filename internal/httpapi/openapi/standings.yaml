paths:
  /v1/boards/{board}/entries:
    parameters:
      - $ref: "#/components/parameters/board"
    get:
      operationId: listEntries
      tags: [standings]
      summary: Read a page of the table
      x-complexity: O(log n + limit), at any offset
      security: [{key: []}, {}]
      parameters:
        - $ref: "#/components/parameters/partition"
        - $ref: "#/components/parameters/period"
        - $ref: "#/components/parameters/snapshot"
        - $ref: "#/components/parameters/compare"
        - $ref: "#/components/parameters/include"
        - $ref: "#/components/parameters/limit"
        - {name: offset, in: query, description: Rows to skip. Not with a cursor., schema: {type: integer, minimum: 0, default: 0}}
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/min"
        - $ref: "#/components/parameters/max"
        - {name: tier, in: query, description: Keeps to one tier. Not with min or max., schema: {type: string}}
      responses:
        "200":
          description: Entries in rank order.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [total, entries, next, prev]
                properties:
                  period: {$ref: "#/components/schemas/PeriodID"}
                  total: {$ref: "#/components/schemas/Total"}
                  entries: {type: array, items: {$ref: "#/components/schemas/Entry"}}
                  next: {$ref: "#/components/schemas/Cursor"}
                  prev: {$ref: "#/components/schemas/Cursor"}
        "304": {$ref: "#/components/responses/NotModified"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/boards/{board}/members/{member}:
    parameters:
      - $ref: "#/components/parameters/board"
      - $ref: "#/components/parameters/member"
      - $ref: "#/components/parameters/partition"
    get:
      operationId: getMember
      tags: [standings]
      summary: Read a member's entry
      description: A member without an entry is `not_ranked`.
      x-complexity: O(log n)
      security: [{key: []}, {}]
      parameters:
        - $ref: "#/components/parameters/period"
        - $ref: "#/components/parameters/snapshot"
        - $ref: "#/components/parameters/compare"
        - $ref: "#/components/parameters/include"
      responses:
        "200":
          description: The entry and its place in the table.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Standing"}
        "304": {$ref: "#/components/responses/NotModified"}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: removeMember
      tags: [scores]
      summary: Remove a member's entry
      description: A member without an entry is `not_ranked`.
      x-complexity: O(log n)
      parameters:
        - $ref: "#/components/parameters/period"
      responses:
        "204": {description: The entry is gone.}
        default: {$ref: "#/components/responses/Problem"}

  /v1/boards/{board}/members/{member}/around:
    parameters:
      - $ref: "#/components/parameters/board"
      - $ref: "#/components/parameters/member"
    get:
      operationId: getAround
      tags: [standings]
      summary: Read the entries around a member
      description: Gives 2 × radius + 1 entries, shifted inward at either end of the table.
      x-complexity: O(log n + radius)
      security: [{key: []}, {}]
      parameters:
        - $ref: "#/components/parameters/partition"
        - $ref: "#/components/parameters/period"
        - $ref: "#/components/parameters/snapshot"
        - $ref: "#/components/parameters/compare"
        - $ref: "#/components/parameters/include"
        - {name: radius, in: query, schema: {type: integer, minimum: 0, maximum: 499, default: 3}}
      responses:
        "200": {$ref: "#/components/responses/Entries"}
        "304": {$ref: "#/components/responses/NotModified"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/boards/{board}/lookup:
    parameters:
      - $ref: "#/components/parameters/board"
    post:
      operationId: lookup
      tags: [standings]
      summary: Read the entries of some members
      description: Members without an entry are left out. Without a key, the body may have 64 KiB.
      x-complexity: O(members × log n)
      security: [{key: []}, {}]
      parameters:
        - $ref: "#/components/parameters/partition"
        - $ref: "#/components/parameters/period"
        - $ref: "#/components/parameters/snapshot"
        - $ref: "#/components/parameters/compare"
        - $ref: "#/components/parameters/include"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [members]
              properties:
                members: {type: array, maxItems: 10000, items: {$ref: "#/components/schemas/GivenID"}}
      responses:
        "200": {$ref: "#/components/responses/Entries"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/boards/{board}/count:
    parameters:
      - $ref: "#/components/parameters/board"
    get:
      operationId: count
      tags: [standings]
      summary: Count the entries within bounds
      x-complexity: O(log n)
      security: [{key: []}, {}]
      parameters:
        - $ref: "#/components/parameters/partition"
        - $ref: "#/components/parameters/period"
        - $ref: "#/components/parameters/snapshot"
        - $ref: "#/components/parameters/compare"
        - $ref: "#/components/parameters/min"
        - $ref: "#/components/parameters/max"
      responses:
        "200":
          description: The count.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [count]
                properties:
                  count: {type: integer, format: int64, minimum: 0}
        "304": {$ref: "#/components/responses/NotModified"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/boards/{board}/rank:
    parameters:
      - $ref: "#/components/parameters/board"
    get:
      operationId: rankOfScore
      tags: [standings]
      summary: Find the rank that a newcomer with a score would get
      x-complexity: O(log n)
      security: [{key: []}, {}]
      parameters:
        - $ref: "#/components/parameters/partition"
        - $ref: "#/components/parameters/period"
        - $ref: "#/components/parameters/snapshot"
        - $ref: "#/components/parameters/compare"
        - name: score
          in: query
          required: true
          description: Once for each of the board's fields, in order.
          schema: {type: array, minItems: 1, maxItems: 8, items: {type: string}}
      responses:
        "200":
          description: The rank.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [rank]
                properties:
                  rank: {$ref: "#/components/schemas/Rank"}
        "304": {$ref: "#/components/responses/NotModified"}
        default: {$ref: "#/components/responses/Problem"}

components:
  schemas:
    Movement:
      type: integer
      format: int64
      nullable: true
      description: Places gained, or lost if negative. Null for a newcomer, and absent if there is nothing to compare with.
    Entry:
      type: object
      description: "`score` is the first field. `partition` is there on a board with partitions."
      additionalProperties: false
      required: [rank, member, score]
      properties:
        rank: {$ref: "#/components/schemas/Rank"}
        member: {$ref: "#/components/schemas/ID"}
        score: {$ref: "#/components/schemas/Number"}
        fields: {$ref: "#/components/schemas/Fields"}
        at: {$ref: "#/components/schemas/At"}
        partition: {$ref: "#/components/schemas/ID"}
        meta: {$ref: "#/components/schemas/Meta"}
        tier: {$ref: "#/components/schemas/Tier"}
        tier_rank: {$ref: "#/components/schemas/TierRank"}
        movement: {$ref: "#/components/schemas/Movement"}
        profile: {$ref: "#/components/schemas/Profile"}
    Standing:
      type: object
      additionalProperties: false
      required: [rank, member, score, total, top_percent]
      properties:
        rank: {$ref: "#/components/schemas/Rank"}
        member: {$ref: "#/components/schemas/ID"}
        score: {$ref: "#/components/schemas/Number"}
        fields: {$ref: "#/components/schemas/Fields"}
        at: {$ref: "#/components/schemas/At"}
        partition: {$ref: "#/components/schemas/ID"}
        meta: {$ref: "#/components/schemas/Meta"}
        profile: {$ref: "#/components/schemas/Profile"}
        total: {$ref: "#/components/schemas/Total"}
        period: {$ref: "#/components/schemas/PeriodID"}
        tier: {$ref: "#/components/schemas/Tier"}
        tier_rank: {$ref: "#/components/schemas/TierRank"}
        movement: {$ref: "#/components/schemas/Movement"}
        top_percent:
          type: number
          description: The share of the table at or above the member's place, rounded up to four decimals.
          minimum: 0
          exclusiveMinimum: true
          maximum: 100
