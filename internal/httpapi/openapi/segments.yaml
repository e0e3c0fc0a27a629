paths:
  /v1/segments:
    get:
      operationId: listSegments
      tags: [players]
      summary: List the segments in order of name
      description: |
        A segment exists while it has members.
      x-complexity: O(limit + log segments)
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page of segments.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [segments, next]
                properties:
                  segments: {type: array, items: {$ref: "#/components/schemas/Segment"}}
                  next: {$ref: "#/components/schemas/Cursor"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/segments/{segment}:
    parameters:
      - $ref: "#/components/parameters/segment"
    get:
      operationId: countSegment
      tags: [players]
      summary: Count the members of a segment, an intersection or a union
      x-complexity: O(log members) for one segment; an intersection reads its smallest segment, and a union all
      parameters:
        - $ref: "#/components/parameters/and"
        - $ref: "#/components/parameters/or"
      responses:
        "200":
          description: The count.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Segment"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/segments/{segment}/members:
    parameters:
      - $ref: "#/components/parameters/segment"
    get:
      operationId: listSegmentMembers
      tags: [players]
      summary: List the members of a segment, an intersection or a union in order of id
      x-complexity: O(limit × segments); an intersection may read its smallest segment
      parameters:
        - $ref: "#/components/parameters/and"
        - $ref: "#/components/parameters/or"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page of members.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [members, next]
                properties:
                  members: {type: array, items: {$ref: "#/components/schemas/ID"}}
                  next: {$ref: "#/components/schemas/Cursor"}
        default: {$ref: "#/components/responses/Problem"}
    post:
      operationId: addSegmentMembers
      tags: [players]
      summary: Add players to a segment
      x-complexity: O(given × log members)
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
                ttl: {$ref: "#/components/schemas/Duration"}
      responses:
        "200":
          description: How many of them are new.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [added]
                properties:
                  added: {type: integer, format: int64, minimum: 0}
        default: {$ref: "#/components/responses/Problem"}
    put:
      operationId: replaceSegment
      tags: [players]
      summary: Replace the members of a segment
      description: |
        This is one commit if the segment had at most 10,000 members. A larger one gains the given members at once,
        and loses the others in steps. An empty list removes the segment.
      x-complexity: O((given + members) × log members)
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
                ttl: {$ref: "#/components/schemas/Duration"}
      responses:
        "200":
          description: The number of members.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [total]
                properties:
                  total: {type: integer, format: int64, minimum: 0}
        default: {$ref: "#/components/responses/Problem"}

  /v1/segments/{segment}/members/{member}:
    parameters:
      - $ref: "#/components/parameters/segment"
      - $ref: "#/components/parameters/member"
    put:
      operationId: addSegmentMember
      tags: [players]
      summary: Add a player to a segment
      description: |
        With `ttl` the player leaves after that time. A member takes the new expiry, or without `ttl` stays for good.
      x-complexity: O(log members)
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                ttl: {$ref: "#/components/schemas/Duration"}
      responses:
        "200":
          description: Whether the player is new. Of concurrent calls, only one is told so.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [added]
                properties:
                  added: {type: boolean}
        default: {$ref: "#/components/responses/Problem"}
    get:
      operationId: getSegmentMember
      tags: [players]
      summary: Test a membership
      description: |
        One that does not exist is `not_found`.
      x-complexity: O(log members)
      responses:
        "200":
          description: The player is a member.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [segment, member]
                properties:
                  segment: {$ref: "#/components/schemas/ID"}
                  member: {$ref: "#/components/schemas/ID"}
                  expires_at: {$ref: "#/components/schemas/Time"}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: removeSegmentMember
      tags: [players]
      summary: Take a player out of a segment
      x-complexity: O(log members)
      responses:
        "204": {description: The player is not a member.}
        default: {$ref: "#/components/responses/Problem"}

  /v1/draws/{draw}:
    parameters:
      - {name: draw, in: path, required: true, schema: {$ref: "#/components/schemas/ID"}}
    put:
      operationId: makeDraw
      tags: [players]
      summary: Draw distinct winners from a segment or a board's top, once
      description: |
        A repeat gives the same winners, and the same id with other terms is `conflict`.
        Banned players never win. If fewer than `count` can win, that is `conflict` and nothing is recorded.
      x-complexity: O(candidates)
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [count]
              properties:
                count: {type: integer, minimum: 1, maximum: 1000}
                segment: {$ref: "#/components/schemas/ID"}
                board: {$ref: "#/components/schemas/ID"}
                top: {type: integer, minimum: 1, maximum: 10000, description: "With `board`, how many of its first entries take part."}
                partition: {$ref: "#/components/schemas/ID"}
                period: {$ref: "#/components/schemas/ID"}
                snapshot: {$ref: "#/components/schemas/ID"}
      responses:
        "200":
          description: The draw had been made.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Draw"}
        "201":
          description: The new draw.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Draw"}
        default: {$ref: "#/components/responses/Problem"}
    get:
      operationId: getDraw
      tags: [players]
      summary: Read a draw
      x-complexity: O(count)
      responses:
        "200":
          description: The draw.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Draw"}
        default: {$ref: "#/components/responses/Problem"}

components:
  parameters:
    segment: {name: segment, in: path, required: true, schema: {$ref: "#/components/schemas/ID"}}
    and: {name: and, in: query, description: Intersects with these segments., schema: {type: array, maxItems: 15, items: {$ref: "#/components/schemas/ID"}}}
    or: {name: or, in: query, description: "Unites with these segments. Not with `and`.", schema: {type: array, maxItems: 15, items: {$ref: "#/components/schemas/ID"}}}
  schemas:
    Segment:
      type: object
      additionalProperties: false
      required: [name, total]
      properties:
        name: {$ref: "#/components/schemas/ID"}
        total: {type: integer, format: int64, minimum: 0}
    Draw:
      type: object
      additionalProperties: false
      required: [id, count, at, seed, candidates, winners]
      properties:
        id: {$ref: "#/components/schemas/ID"}
        count: {type: integer, minimum: 1, maximum: 1000}
        segment: {$ref: "#/components/schemas/ID"}
        board: {$ref: "#/components/schemas/ID"}
        top: {type: integer, minimum: 1, maximum: 10000, description: "With `board`, how many of its first entries take part."}
        partition: {$ref: "#/components/schemas/ID"}
        period: {$ref: "#/components/schemas/ID"}
        snapshot: {$ref: "#/components/schemas/ID"}
        at: {$ref: "#/components/schemas/Time"}
        seed: {type: string, description: "The winners are the candidates with the lowest SHA-256 of the seed followed by their id."}
        candidates: {type: integer, format: int64, description: "How many took part, banned players included."}
        winners: {type: array, description: "In the order drawn. An erased player is null.", items: {type: string, nullable: true}}
