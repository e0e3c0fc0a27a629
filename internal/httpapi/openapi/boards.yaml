paths:
  /v1/boards:
    get:
      operationId: listBoards
      tags: [boards]
      summary: List the boards, in order of id
      x-complexity: O(log boards + limit)
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page of definitions.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [boards, next]
                properties:
                  boards: {type: array, items: {$ref: "#/components/schemas/Board"}}
                  next: {$ref: "#/components/schemas/Cursor"}
        default: {$ref: "#/components/responses/Problem"}
    put:
      operationId: putBoards
      tags: [boards]
      summary: Create or change several boards in one commit
      description: |
        A derived board may come before its sources. If any definition is refused, no board changes.
        Boards that the list leaves out stay as they are.
      x-complexity: That of each definition
      parameters:
        - {name: force, in: query, description: Allows changes that drop data or alter what a submission means., schema: {type: boolean, default: false}}
        - $ref: "#/components/parameters/dry_run"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [boards]
              properties:
                boards: {type: array, maxItems: 10000, description: Definitions with their ids., items: {type: object}}
      responses:
        "200":
          description: What each definition does, or why it is refused, in their order.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [applied, results]
                properties:
                  applied: {type: boolean, description: False after a refusal or a dry run.}
                  results:
                    type: array
                    items:
                      type: object
                      additionalProperties: false
                      properties:
                        change: {type: string, enum: [created, updated, unchanged]}
                        definition: {$ref: "#/components/schemas/Board"}
                        error:
                          type: object
                          required: [code, detail]
                          properties:
                            code: {$ref: "#/components/schemas/Code"}
                            detail: {type: string}
        default: {$ref: "#/components/responses/Problem"}

  /v1/boards/{board}:
    parameters:
      - $ref: "#/components/parameters/board"
    put:
      operationId: putBoard
      tags: [boards]
      summary: Create a board or replace its definition
      description: |
        On a board that holds entries, a change that drops some or alters what a submission means is a `conflict`
        without `force`. One that would reinterpret the stored entries always is.
      x-complexity: O(1), plus O(log n) for each row that a tighter keep drops or that fills a derived board
      parameters:
        - {name: force, in: query, schema: {type: boolean, default: false}}
        - $ref: "#/components/parameters/dry_run"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Board"}
      responses:
        "200": {$ref: "#/components/responses/Board"}
        "201": {$ref: "#/components/responses/Board"}
        default: {$ref: "#/components/responses/Problem"}
    get:
      operationId: getBoard
      tags: [boards]
      summary: Read a board's definition
      x-complexity: O(1)
      responses:
        "200": {$ref: "#/components/responses/Board"}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: deleteBoard
      tags: [boards]
      summary: Delete a board with all its data
      x-complexity: O(1)
      responses:
        "204": {description: The board is gone.}
        default: {$ref: "#/components/responses/Problem"}

  /v1/boards/{board}/partitions:
    parameters:
      - $ref: "#/components/parameters/board"
    get:
      operationId: listPartitions
      tags: [boards]
      summary: List the partitions that have entries, in order of id
      x-complexity: O(log partitions + limit)
      parameters:
        - $ref: "#/components/parameters/period"
        - $ref: "#/components/parameters/snapshot"
        - $ref: "#/components/parameters/compare"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page of partitions.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [partitions, next]
                properties:
                  partitions: {type: array, items: {$ref: "#/components/schemas/Partition"}}
                  next: {$ref: "#/components/schemas/Cursor"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/boards/{board}/partitions/{partition}:
    parameters:
      - $ref: "#/components/parameters/board"
      - {name: partition, in: path, required: true, schema: {$ref: "#/components/schemas/ID"}}
    delete:
      operationId: wipePartition
      tags: [boards]
      summary: Remove all of a partition's entries at once
      x-complexity: O(1) until the entries are gone, then O(n) in steps that let other writes through
      parameters:
        - $ref: "#/components/parameters/period"
      responses:
        "204": {description: The partition is empty.}
        default: {$ref: "#/components/responses/Problem"}

components:
  schemas:
    Board:
      type: object
      additionalProperties: false
      properties:
        id: {$ref: "#/components/schemas/ID"}
        title: {type: string, maxLength: 255}
        fields:
          type: array
          description: Compared in order. The default is one, named score.
          minItems: 1
          maxItems: 8
          items: {$ref: "#/components/schemas/Field"}
        operator: {type: string, enum: [set, best, add], default: set}
        ties: {type: string, enum: [first, last, id_asc, id_desc], default: first}
        ranking: {type: string, enum: [ordinal, competition, dense], default: ordinal}
        partitions: {type: string, enum: [none, independent, exclusive], default: none}
        player_partitions: {type: boolean, description: "Each partition is named after a player, and goes when they are erased."}
        keep: {type: integer, minimum: 0, description: Holds only this many of the best rows. Needs operator best.}
        hot: {type: integer, minimum: 0, description: How many of the best rows a cluster holds in Redis. It never changes an answer.}
        public: {type: boolean, default: false, description: Lets anybody read the standings.}
        public_profile: {type: array, maxItems: 100, items: {type: string}, description: The fields of profiles that readers without a key are shown.}
        tiers: {$ref: "#/components/schemas/Tiers"}
        subject: {type: string, enum: [player, group, other], default: player, description: "What the members are. Profiles, bans, erasure and activity touch only players."}
        source: {$ref: "#/components/schemas/Source"}
        league: {$ref: "#/components/schemas/League"}
        redis_key: {type: string, description: The key that names the board on the Redis port.}
        period: {$ref: "#/components/schemas/PeriodRule"}
        opens_at: {$ref: "#/components/schemas/Time"}
        closes_at: {$ref: "#/components/schemas/Time"}
        window:
          type: object
          description: Counts only the recent past. Needs operator add or best, and a length of 1 to 1000 steps.
          additionalProperties: false
          required: [length, step]
          properties:
            length: {$ref: "#/components/schemas/Duration"}
            step: {$ref: "#/components/schemas/Duration"}
        snapshots: {$ref: "#/components/schemas/SnapshotRule"}
        rewards: {type: array, maxItems: 100, description: A member gets the first that matches., items: {$ref: "#/components/schemas/RewardRule"}}
        history: {type: integer, minimum: 0, maximum: 1000, description: How many of each member's submissions are kept.}
        feed: {type: array, maxItems: 32, description: Fills the board from events. It needs `operator` to be stated., items: {$ref: "#/components/schemas/Feed"}}
        sorted_set: {type: boolean, readOnly: true, description: Marks a board that a write on the Redis port made.}
    Field:
      type: object
      additionalProperties: false
      required: [name]
      properties:
        name: {$ref: "#/components/schemas/ID"}
        order: {type: string, enum: [desc, asc], default: desc}
        type: {type: string, enum: [integer, float], default: integer}
        decimals: {type: integer, minimum: 0, maximum: 18, description: Makes an integer field exact fixed point.}
        min: {$ref: "#/components/schemas/GivenNumber"}
        max: {$ref: "#/components/schemas/GivenNumber"}
        operator: {type: string, enum: [set, add, min, max], description: "The field's own, on a set or add board."}
    Partition:
      type: object
      additionalProperties: false
      required: [id, total, closed]
      properties:
        id: {$ref: "#/components/schemas/ID"}
        total: {$ref: "#/components/schemas/Total"}
        closed: {type: boolean, description: Its standings are final.}
        period: {type: string, description: "In the reply to a close, the period in which it was closed."}
