paths:
  /v1/boards/{board}/stream:
    parameters:
      - $ref: "#/components/parameters/board"
    get:
      operationId: watchBoard
      tags: [standings]
      summary: Follow the top of the table, and one member, as they change
      description: |
        Server-sent events, each with one line of JSON. The present state comes first, and then changes, at most ten
        times a second.

        - `top` is the first page, as `listEntries` gives it.
        - `member` is the member's `Entry`, or null while they have none.
        - `end` has the `code` and `detail` of why the stream ends. After `unavailable`, connect again.

        A comment line comes every 15 seconds. A server that has no room for another viewer answers `unavailable`.
      x-complexity: O(log n + limit) ten times a second for all viewers of a page together, and O(log n) for each member
      security: [{key: []}, {}]
      parameters:
        - $ref: "#/components/parameters/partition"
        - $ref: "#/components/parameters/period"
        - $ref: "#/components/parameters/snapshot"
        - $ref: "#/components/parameters/compare"
        - $ref: "#/components/parameters/include"
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 100, default: 10}}
        - {name: member, in: query, description: Whose entry to follow., schema: {$ref: "#/components/schemas/ID"}}
      responses:
        "200":
          description: The events.
          content:
            text/event-stream:
              schema: {type: string}
        default: {$ref: "#/components/responses/Problem"}

components:
  responses:
    NotModified:
      description: The reply would be the one whose `ETag` was sent as `If-None-Match`.
