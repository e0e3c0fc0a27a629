openapi: 3.0.3
info:
  title: Laurel
  version: "1"
  description: |
    Exact, real-time leaderboards. A write is acknowledged only when it is durable, and every later read sees it.

    Ids are percent-encoded in paths. Unknown keys and query parameters are refused, and so are repeated ones.
    A null for an optional key counts as leaving it out. Every GET also answers HEAD.

    `x-complexity` gives each operation's cost, where n is the number of entries in the table.
servers:
  - url: /
security:
  - key: []
tags:
  - name: boards
  - name: scores
  - name: standings
    description: These need no key on a public board. A caller without a key never gets `meta`.
  - name: time
  - name: players
  - name: bulk
  - name: operations

components:
  securitySchemes:
    key: {type: http, scheme: bearer}

  parameters:
    board: {name: board, in: path, required: true, schema: {$ref: "#/components/schemas/ID"}}
    member: {name: member, in: path, required: true, schema: {$ref: "#/components/schemas/ID"}}
    partition:
      name: partition
      in: query
      description: Needed on a board with partitions. A route about one member of an exclusive board can do without.
      schema: {$ref: "#/components/schemas/ID"}
    period: {name: period, in: query, description: "`current` (the default), `previous` or an id.", schema: {$ref: "#/components/schemas/ID"}}
    snapshot: {name: snapshot, in: query, description: Reads this snapshot in place of a period., schema: {$ref: "#/components/schemas/ID"}}
    compare:
      name: compare
      in: query
      description: |
        What the `movement` of entries is measured from: `none`, `previous`, `snapshot` (the newest), `period:ID`,
        `snapshot:ID` or a bare id. On a board with `period` or `snapshots` the default is the live period's newest
        snapshot, or else the period before.
      schema: {type: string}
    include:
      name: include
      in: query
      description: Adds `profile` to the entries of members who have one. Without a key, it has only the fields in the board's `public_profile`.
      schema: {type: string, enum: [profile]}
    dry_run: {name: dry_run, in: query, description: Gives the same answer and changes nothing., schema: {type: boolean, default: false}}
    limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
    cursor: {name: cursor, in: query, description: The `next` or `prev` of an earlier reply., schema: {type: string}}
    min: {name: min, in: query, description: "The least value of the first field, included.", schema: {type: string}}
    max: {name: max, in: query, description: "The greatest value of the first field, included.", schema: {type: string}}

  responses:
    Board:
      description: The definition, with its defaults filled in. The status is 201 if the board is new.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Board"}
    Entries:
      description: Entries in rank order.
      content:
        application/json:
          schema:
            type: object
            additionalProperties: false
            required: [total, entries]
            properties:
              period: {$ref: "#/components/schemas/PeriodID"}
              total: {$ref: "#/components/schemas/Total"}
              entries: {type: array, items: {$ref: "#/components/schemas/Entry"}}
    Player:
      description: The player's profile.
      content:
        application/json:
          schema:
            type: object
            additionalProperties: false
            required: [member, profile]
            properties:
              member: {$ref: "#/components/schemas/ID"}
              profile: {$ref: "#/components/schemas/Profile"}
    OK:
      description: All is well.
      content:
        application/json:
          schema:
            type: object
            additionalProperties: false
            required: [status]
            properties:
              status: {type: string, enum: [ok]}
    Problem:
      description: An RFC 9457 problem document.
      headers:
        Retry-After: {description: "With 503, the seconds to wait.", schema: {type: integer}}
        WWW-Authenticate: {description: With 401., schema: {type: string}}
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}

  schemas:
    ID:
      type: string
      description: 1 to 255 bytes of UTF-8 without control characters, other than `.` and `..`. Compared byte for byte.
      minLength: 1
      maxLength: 255
    GivenID:
      description: An id. An integer is taken as its digits.
      oneOf: [{$ref: "#/components/schemas/ID"}, {type: integer}]
    GivenNumber:
      description: A number, or a string that holds one. It is taken exactly or refused.
      oneOf: [{type: number}, {type: string}]
    Number:
      description: |
        A number with its exact digits, which may be more than a 64-bit float holds. Only a board made on the
        Redis port can hold an infinity, which is a string.
      oneOf: [{type: number}, {type: string, enum: [inf, -inf]}]
    Fields:
      type: object
      description: Every field by name, on a board with several.
      minProperties: 2
      additionalProperties: {$ref: "#/components/schemas/Number"}
    Rank: {type: integer, format: int64, minimum: 1}
    Total: {type: integer, format: int64, minimum: 0, description: The number of entries in the table.}
    At: {type: string, format: date-time, description: "When the entry reached its score, in UTC. Absent if that was not recorded."}
    Time: {type: string, format: date-time}
    PeriodID: {type: string, description: "The period, on a board that has `period`, `opens_at` or `closes_at`."}
    Duration: {type: string, description: "Such as 90s, 1h30m, 7d or 2w. A day is 24 hours."}
    Meta: {description: Any JSON of up to 2 KiB that is kept with the entry.}
    Cursor: {type: string, nullable: true, description: "Leads to the neighbouring page, or is null if there is none."}
    Code:
      type: string
      description: The stable name of a kind of refusal.
      enum: [invalid, unauthenticated, forbidden, banned, no_board, not_ranked, no_period, no_snapshot, not_found,
        conflict, period_closed, already_claimed, no_attempts, anomaly, rate_limited, too_large, unavailable, internal]
    Problem:
      type: object
      additionalProperties: false
      required: [title, status, code, detail]
      properties:
        title: {type: string}
        status: {type: integer}
        code: {$ref: "#/components/schemas/Code"}
        detail: {type: string, description: Names the cause and the remedy.}
