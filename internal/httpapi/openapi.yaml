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
      x-complexity: O(1), plus O(log n) for each row that a tighter keep drops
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

  /v1/boards/{board}/scores:
    parameters:
      - $ref: "#/components/parameters/board"
    post:
      operationId: submit
      tags: [scores]
      summary: Submit a score
      x-complexity: O(log n)
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Submission"}
      responses:
        "200":
          description: The member's standing after the submission.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Receipt"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/boards/{board}/scores/batch:
    parameters:
      - $ref: "#/components/parameters/board"
    post:
      operationId: submitBatch
      tags: [scores]
      summary: Submit many scores, in order and in one commit
      description: A row that is refused or malformed does not stop the others.
      x-complexity: O(rows × log n)
      parameters:
        - $ref: "#/components/parameters/dry_run"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [scores]
              properties:
                scores: {$ref: "#/components/schemas/Submissions"}
      responses:
        "200":
          description: One result for each row, with either an outcome or an error.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [results]
                properties:
                  results:
                    type: array
                    items:
                      type: object
                      additionalProperties: false
                      minProperties: 1
                      maxProperties: 1
                      properties:
                        outcome: {$ref: "#/components/schemas/Outcome"}
                        error:
                          type: object
                          additionalProperties: false
                          required: [code, detail]
                          properties:
                            code: {$ref: "#/components/schemas/Code"}
                            detail: {type: string}
        default: {$ref: "#/components/responses/Problem"}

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
        default: {$ref: "#/components/responses/Problem"}

  /v1/boards/{board}/members/{member}/history:
    parameters:
      - $ref: "#/components/parameters/board"
      - $ref: "#/components/parameters/member"
    get:
      operationId: getHistory
      tags: [time]
      summary: Read a member's last submissions, and their rank over time
      x-complexity: O(history + limit × log n)
      parameters:
        - $ref: "#/components/parameters/partition"
        - {name: limit, in: query, description: "How many periods, and how many snapshots, to look through.", schema: {type: integer, minimum: 1, maximum: 1000, default: 30}}
      responses:
        "200":
          description: Three lists, each newest first. Periods and snapshots in which the member has no entry are left out.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/History"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/boards/{board}/periods:
    parameters:
      - $ref: "#/components/parameters/board"
    get:
      operationId: listPeriods
      tags: [time]
      summary: List the current period and the earlier ones that are closed or have entries, newest first
      x-complexity: O(open periods + limit × log periods)
      security: [{key: []}, {}]
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page of periods.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [periods, next]
                properties:
                  periods: {type: array, items: {$ref: "#/components/schemas/Period"}}
                  next: {$ref: "#/components/schemas/Cursor"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/boards/{board}/period:
    parameters:
      - $ref: "#/components/parameters/board"
    get:
      operationId: getPeriod
      tags: [time]
      summary: Find the period that holds a time, or else the nearest
      x-complexity: O(log periods)
      parameters:
        - {name: at, in: query, description: "At most 5 minutes ahead. The present by default.", schema: {$ref: "#/components/schemas/Time"}}
      responses:
        "200":
          description: The period, whether or not it has entries.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Period"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/boards/{board}/periods/{period}/close:
    parameters:
      - $ref: "#/components/parameters/board"
      - {name: period, in: path, required: true, description: "An id, `current` or `previous`.", schema: {$ref: "#/components/schemas/ID"}}
    post:
      operationId: closePeriod
      tags: [time]
      summary: Freeze, archive and pay a period
      description: |
        Answers when all that is done, however long it takes, and goes on if the caller leaves. Closing an id again
        changes nothing. With `every: manual` a close starts the next period, so repeat only an id, never `current`.
      x-complexity: O(n + winners), while other periods take writes
      responses:
        "200":
          description: The closed period.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Period"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/boards/{board}/partitions/{partition}/close:
    parameters:
      - $ref: "#/components/parameters/board"
      - {name: partition, in: path, required: true, schema: {$ref: "#/components/schemas/ID"}}
    post:
      operationId: closePartition
      tags: [time]
      summary: Freeze, archive and pay one partition
      description: Answers when all that is done. Closing it again changes nothing.
      x-complexity: O(n + winners), while other partitions take writes
      parameters:
        - $ref: "#/components/parameters/period"
      responses:
        "200":
          description: The closed partition.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Partition"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/boards/{board}/snapshots:
    parameters:
      - $ref: "#/components/parameters/board"
    get:
      operationId: listSnapshots
      tags: [time]
      summary: List the snapshots, newest first
      x-complexity: O(log snapshots + limit)
      security: [{key: []}, {}]
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page of snapshots.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [snapshots, next]
                properties:
                  snapshots: {type: array, items: {$ref: "#/components/schemas/Snapshot"}}
                  next: {$ref: "#/components/schemas/Cursor"}
        default: {$ref: "#/components/responses/Problem"}
    post:
      operationId: takeSnapshot
      tags: [time]
      summary: Freeze a copy of the live tables
      description: Answers when the copy can be read, however long that takes, and goes on if the caller leaves.
      x-complexity: O(n), while writes go on
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                id:
                  description: The next free number by default. One that is taken is a `conflict`.
                  allOf: [{$ref: "#/components/schemas/GivenID"}]
      responses:
        "201":
          description: The snapshot.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Snapshot"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/boards/{board}/snapshots/{snapshot}:
    parameters:
      - $ref: "#/components/parameters/board"
      - {name: snapshot, in: path, required: true, schema: {$ref: "#/components/schemas/ID"}}
    delete:
      operationId: deleteSnapshot
      tags: [time]
      summary: Delete a snapshot
      x-complexity: O(snapshots retained)
      responses:
        "204": {description: The snapshot is gone.}
        default: {$ref: "#/components/responses/Problem"}

  /v1/players/{member}/rewards:
    parameters:
      - $ref: "#/components/parameters/member"
    get:
      operationId: listRewards
      tags: [players]
      summary: List a player's rewards on all boards, newest first
      description: While a closing is being paid, a page may be short or empty and still have a `next`.
      x-complexity: O(limit × log rewards)
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page of rewards.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [rewards, next]
                properties:
                  rewards: {type: array, items: {$ref: "#/components/schemas/Reward"}}
                  next: {$ref: "#/components/schemas/Cursor"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/players/{member}/rewards/{reward}/claim:
    parameters:
      - $ref: "#/components/parameters/member"
      - {name: reward, in: path, required: true, schema: {type: string}}
    post:
      operationId: claimReward
      tags: [players]
      summary: Claim a reward, once
      x-complexity: O(log rewards)
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                id:
                  description: A request id. A repeat with it gets the first reply again, and any other claim is `already_claimed`.
                  allOf: [{$ref: "#/components/schemas/GivenID"}]
      responses:
        "200":
          description: The claimed reward.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Reward"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/players/{member}:
    parameters:
      - $ref: "#/components/parameters/member"
    put:
      operationId: putPlayer
      tags: [players]
      summary: Replace a player's profile
      description: This ends an expiry that was set on the Redis port. An empty object removes the profile.
      x-complexity: O(log players)
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [profile]
              properties:
                profile: {$ref: "#/components/schemas/Profile"}
      responses:
        "200": {$ref: "#/components/responses/Player"}
        default: {$ref: "#/components/responses/Problem"}
    get:
      operationId: getPlayer
      tags: [players]
      summary: Read a player's profile
      description: A player without one is `not_found`.
      x-complexity: O(log players)
      responses:
        "200": {$ref: "#/components/responses/Player"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/boards/{board}/export:
    parameters:
      - $ref: "#/components/parameters/board"
    get:
      operationId: export
      tags: [bulk]
      summary: Stream every entry as of one moment
      description: Entries have `movement` only if `compare` is given.
      x-complexity: O(n), while writes go on
      parameters:
        - {name: partition, in: query, description: Every partition by default., schema: {$ref: "#/components/schemas/ID"}}
        - $ref: "#/components/parameters/period"
        - $ref: "#/components/parameters/snapshot"
        - $ref: "#/components/parameters/compare"
      responses:
        "200":
          description: |
            JSON Lines, of which the schema describes one: each table's entries in rank order, then a last line that
            counts them. A stream without that line is incomplete.
          content:
            application/jsonl:
              schema:
                oneOf:
                  - $ref: "#/components/schemas/Entry"
                  - type: object
                    additionalProperties: false
                    required: [end, total]
                    properties:
                      end: {type: boolean, enum: [true]}
                      total: {type: integer, format: int64, minimum: 0}
        default: {$ref: "#/components/responses/Problem"}

  /v1/boards/{board}/imports/{import}:
    parameters:
      - $ref: "#/components/parameters/board"
      - {name: import, in: path, required: true, description: An id that the caller chooses., schema: {$ref: "#/components/schemas/ID"}}
    get:
      operationId: getImport
      tags: [bulk]
      summary: Read an import's progress
      x-complexity: O(1)
      responses:
        "200":
          description: The progress. An unknown import has no rows and is not done.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [rows, done]
                properties:
                  rows: {$ref: "#/components/schemas/Rows"}
                  done: {type: boolean}
        default: {$ref: "#/components/responses/Problem"}
    post:
      operationId: importChunk
      tags: [bulk]
      summary: Apply the next chunk of an import
      description: |
        The progress commits with the rows, so no row counts twice. A chunk that lies wholly below `rows` changes
        nothing. Any other that does not start at `rows` is a `conflict`.
      x-complexity: O(rows × log n)
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                offset: {type: integer, format: int64, minimum: 0, default: 0, description: The number of rows in the earlier chunks.}
                scores: {$ref: "#/components/schemas/Submissions"}
                skip_bad: {type: boolean, default: false, description: "Passes over refused rows. Without it, one undoes the chunk and `rows` stays."}
                done: {type: boolean, default: false, description: Marks the last chunk.}
      responses:
        "200":
          description: The progress, and what this chunk did.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/ChunkReport"}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: forgetImport
      tags: [bulk]
      summary: Forget an import's progress, so that its id can start anew
      x-complexity: O(1)
      responses:
        "204": {description: The progress is gone. The entries stay.}
        default: {$ref: "#/components/responses/Problem"}

  /v1/webhooks:
    get:
      operationId: listWebhooks
      tags: [operations]
      summary: List the webhooks, in order of id and without their secrets
      x-complexity: O(webhooks)
      responses:
        "200":
          description: Every webhook.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [webhooks]
                properties:
                  webhooks: {type: array, items: {$ref: "#/components/schemas/Webhook"}}
        default: {$ref: "#/components/responses/Problem"}

  /v1/webhooks/{webhook}:
    parameters:
      - {name: webhook, in: path, required: true, schema: {$ref: "#/components/schemas/ID"}}
    put:
      operationId: putWebhook
      tags: [operations]
      summary: Create or replace a webhook
      x-complexity: O(webhooks)
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Webhook"}
      responses:
        "200":
          description: The changed webhook, with its secret.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Webhook"}
        "201":
          description: The new webhook, with its secret.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Webhook"}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: deleteWebhook
      tags: [operations]
      summary: Delete a webhook
      x-complexity: O(webhooks)
      responses:
        "204": {description: "The webhook is gone, and its waiting messages will be dropped."}
        default: {$ref: "#/components/responses/Problem"}

  /v1/jobs:
    get:
      operationId: listJobs
      tags: [operations]
      summary: List the timed work that has not finished, in order of id
      x-complexity: O(log jobs + limit)
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page of jobs.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [jobs, next]
                properties:
                  jobs: {type: array, items: {$ref: "#/components/schemas/Job"}}
                  next: {$ref: "#/components/schemas/Cursor"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/jobs/{job}/retry:
    parameters:
      - {name: job, in: path, required: true, schema: {type: string}}
    post:
      operationId: retryJob
      tags: [operations]
      summary: Run a job that has gone wrong again at once, with all its attempts
      description: A job without failures is a `conflict`.
      x-complexity: O(log jobs)
      responses:
        "204": {description: The job is due.}
        default: {$ref: "#/components/responses/Problem"}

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
      description: Adds `profile` to the entries of members who have one. It needs a key, even on a public board.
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
    Rows: {type: integer, format: int64, minimum: 0, description: "The number of rows consumed, and so the next chunk's offset."}
    At: {type: string, format: date-time, description: "When the entry reached its score, in UTC. Absent if that was not recorded."}
    Time: {type: string, format: date-time}
    PeriodID: {type: string, description: "The period, on a board that has `period`, `opens_at` or `closes_at`."}
    Movement:
      type: integer
      format: int64
      nullable: true
      description: Places gained, or lost if negative. Null for a newcomer, and absent if there is nothing to compare with.
    Duration: {type: string, description: "Such as 90s, 1h30m, 7d or 2w. A day is 24 hours."}
    Grant: {description: Any JSON of up to 2 KiB that says what a winner gets.}
    Meta: {description: Any JSON of up to 2 KiB that is kept with the entry.}
    Profile: {type: object, description: "A player's own JSON object, of up to 16 KiB."}
    Cursor: {type: string, nullable: true, description: "Leads to the neighbouring page, or is null if there is none."}
    Outcome:
      type: string
      enum: [applied, unchanged, duplicate, dropped]
      description: "`duplicate` is a repeat of a request id. `dropped` is below the rows that the board keeps, or older than its window."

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
        keep: {type: integer, minimum: 0, description: Holds only this many of the best rows. Needs operator best.}
        hot: {type: integer, minimum: 0, description: How many of the best rows a cluster holds in Redis. It never changes an answer.}
        public: {type: boolean, default: false, description: Lets anybody read the standings.}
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
    Every: {type: string, enum: [hour, day, week, month, quarter, year, manual]}
    Cron: {type: string, description: "Five fields, or Quartz's six with the seconds first."}
    Start: {type: string, description: "With length or cron, the first boundary. A time without an offset is in the timezone."}
    WeekStart: {type: string, description: The name of a day. Monday by default.}
    DayStart: {type: string, description: "A time of day such as 05:00."}
    Timezone: {type: string, description: A name such as Asia/Shanghai.}
    PeriodRule:
      type: object
      description: Starts the board afresh on a schedule. Has one of `every`, `cron` and `length`.
      additionalProperties: false
      properties:
        every: {$ref: "#/components/schemas/Every"}
        cron: {$ref: "#/components/schemas/Cron"}
        length: {$ref: "#/components/schemas/Duration"}
        start: {$ref: "#/components/schemas/Start"}
        week_start: {$ref: "#/components/schemas/WeekStart"}
        day_start: {$ref: "#/components/schemas/DayStart"}
        timezone: {$ref: "#/components/schemas/Timezone"}
        grace: {$ref: "#/components/schemas/Duration"}
        retain: {type: integer, minimum: 0, description: How many closed periods are kept. All by default.}
        closing: {type: string, enum: [auto, manual], default: auto}
    SnapshotRule:
      type: object
      description: Takes snapshots on a schedule, if it has one of `every`, `cron` and `length`.
      additionalProperties: false
      properties:
        every: {$ref: "#/components/schemas/Every"}
        cron: {$ref: "#/components/schemas/Cron"}
        length: {$ref: "#/components/schemas/Duration"}
        start: {$ref: "#/components/schemas/Start"}
        week_start: {$ref: "#/components/schemas/WeekStart"}
        day_start: {$ref: "#/components/schemas/DayStart"}
        timezone: {$ref: "#/components/schemas/Timezone"}
        retain: {type: integer, minimum: 0, description: How many snapshots are kept. All by default.}
    RewardRule:
      type: object
      description: Has either `ranks` or `percent`.
      additionalProperties: false
      required: [grant]
      properties:
        ranks: {description: "A rank, or a range such as 4-10.", oneOf: [{type: integer, minimum: 1}, {type: string}]}
        percent: {$ref: "#/components/schemas/GivenNumber"}
        grant: {$ref: "#/components/schemas/Grant"}

    Submission:
      type: object
      description: Has either `score`, which is the first field, or `fields`.
      additionalProperties: false
      required: [member]
      properties:
        member: {$ref: "#/components/schemas/GivenID"}
        score: {$ref: "#/components/schemas/GivenNumber"}
        fields: {type: object, maxProperties: 8, additionalProperties: {$ref: "#/components/schemas/GivenNumber"}}
        id:
          description: Makes a repeat for this board and member a `duplicate`, and other content under the same id a `conflict`.
          allOf: [{$ref: "#/components/schemas/GivenID"}]
        ephemeral_id:
          description: In place of `id`, one that is kept for minutes only. It is meant for a client's own retries.
          allOf: [{$ref: "#/components/schemas/GivenID"}]
        at: {type: string, format: date-time, description: "When the score was made, at most 5 minutes ahead. The time of arrival by default."}
        partition: {$ref: "#/components/schemas/GivenID"}
        meta: {$ref: "#/components/schemas/Meta"}
        operator: {type: string, enum: [set, best, add], description: In place of the board's.}
    Submissions: {type: array, maxItems: 10000, items: {$ref: "#/components/schemas/Submission"}}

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
        movement: {$ref: "#/components/schemas/Movement"}
        top_percent:
          type: number
          description: The share of the table at or above the member's place, rounded up to four decimals.
          minimum: 0
          exclusiveMinimum: true
          maximum: 100
    Receipt:
      type: object
      description: Has no `rank` or `score` if the member has no entry, as after `dropped`.
      additionalProperties: false
      required: [member, previous_rank, total, outcome]
      properties:
        rank: {$ref: "#/components/schemas/Rank"}
        member: {$ref: "#/components/schemas/ID"}
        score: {$ref: "#/components/schemas/Number"}
        fields: {$ref: "#/components/schemas/Fields"}
        at: {$ref: "#/components/schemas/At"}
        partition: {$ref: "#/components/schemas/ID"}
        meta: {$ref: "#/components/schemas/Meta"}
        period: {$ref: "#/components/schemas/PeriodID"}
        previous_rank: {type: integer, format: int64, minimum: 1, nullable: true, description: Null for a newcomer to the table.}
        total: {$ref: "#/components/schemas/Total"}
        outcome: {$ref: "#/components/schemas/Outcome"}
    ChunkReport:
      type: object
      additionalProperties: false
      required: [rows, done, applied, unchanged, duplicate, dropped, refused]
      properties:
        rows: {$ref: "#/components/schemas/Rows"}
        done: {type: boolean}
        applied: {type: integer}
        unchanged: {type: integer}
        duplicate: {type: integer}
        dropped: {type: integer}
        refused:
          type: array
          items:
            type: object
            additionalProperties: false
            required: [index, code, detail]
            properties:
              index: {type: integer, description: "The row's place in this chunk, from 0."}
              code: {$ref: "#/components/schemas/Code"}
              detail: {type: string}

    Partition:
      type: object
      additionalProperties: false
      required: [id, total, closed]
      properties:
        id: {$ref: "#/components/schemas/ID"}
        total: {$ref: "#/components/schemas/Total"}
        closed: {type: boolean, description: Its standings are final.}
        period: {type: string, description: "In the reply to a close, the period in which it was closed."}
    Period:
      type: object
      additionalProperties: false
      required: [id, state, start, end]
      properties:
        id: {$ref: "#/components/schemas/ID"}
        state:
          type: string
          enum: [upcoming, open, ended, closing, closed]
          description: "`ended` is past its end, and still takes scores that are dated within it."
        start: {type: string, format: date-time, nullable: true, description: Included. Null if it has no beginning.}
        end: {type: string, format: date-time, nullable: true, description: Not included. Null if no end is set.}
        closed_at: {$ref: "#/components/schemas/Time"}
        total: {type: integer, format: int64, description: "Once it is closed, its entries, apart from partitions that closed on their own."}
    Snapshot:
      type: object
      additionalProperties: false
      required: [id, taken_at, total]
      properties:
        id: {$ref: "#/components/schemas/ID"}
        period: {$ref: "#/components/schemas/PeriodID"}
        taken_at: {$ref: "#/components/schemas/Time"}
        total: {type: integer, format: int64, description: The entries of all its tables.}
    History:
      type: object
      additionalProperties: false
      required: [submissions, periods, snapshots]
      properties:
        submissions: {type: array, description: As many as the board's `history` keeps., items: {$ref: "#/components/schemas/PastSubmission"}}
        periods: {type: array, items: {$ref: "#/components/schemas/PastStanding"}}
        snapshots: {type: array, items: {$ref: "#/components/schemas/PastStanding"}}
    PastSubmission:
      type: object
      description: Has the numbers that were sent, not the score that they led to.
      additionalProperties: false
      required: [at, outcome]
      properties:
        at: {$ref: "#/components/schemas/Time"}
        outcome: {$ref: "#/components/schemas/Outcome"}
        score: {$ref: "#/components/schemas/Number"}
        fields: {type: object, additionalProperties: {$ref: "#/components/schemas/Number"}}
        operator: {type: string}
        partition: {$ref: "#/components/schemas/ID"}
        period: {$ref: "#/components/schemas/PeriodID"}
        meta: {$ref: "#/components/schemas/Meta"}
    PastStanding:
      type: object
      additionalProperties: false
      required: [rank, member, score, total]
      properties:
        rank: {$ref: "#/components/schemas/Rank"}
        member: {$ref: "#/components/schemas/ID"}
        score: {$ref: "#/components/schemas/Number"}
        fields: {$ref: "#/components/schemas/Fields"}
        at: {$ref: "#/components/schemas/At"}
        partition: {$ref: "#/components/schemas/ID"}
        meta: {$ref: "#/components/schemas/Meta"}
        total: {$ref: "#/components/schemas/Total"}
        period: {$ref: "#/components/schemas/PeriodID"}
        snapshot: {$ref: "#/components/schemas/ID"}
        taken_at: {$ref: "#/components/schemas/Time"}
    Reward:
      type: object
      additionalProperties: false
      required: [id, board, rank, grant, issued_at, claimed_at]
      properties:
        id: {type: string}
        board: {$ref: "#/components/schemas/ID"}
        period: {$ref: "#/components/schemas/PeriodID"}
        partition: {$ref: "#/components/schemas/ID"}
        rank: {$ref: "#/components/schemas/Rank"}
        grant: {$ref: "#/components/schemas/Grant"}
        issued_at: {$ref: "#/components/schemas/Time"}
        claimed_at: {type: string, format: date-time, nullable: true}
    Webhook:
      type: object
      additionalProperties: false
      required: [url]
      properties:
        id: {$ref: "#/components/schemas/ID"}
        url: {type: string, maxLength: 2048, description: An http or https address.}
        secret: {type: string, description: "`whsec_` and 24 to 64 bytes in base64. Without it, a webhook keeps its secret or is given one."}
        events: {type: array, description: All by default., items: {type: string, enum: [period.closed, rewards.issued, leader.changed]}}
        boards: {type: array, description: All by default., maxItems: 1000, items: {$ref: "#/components/schemas/GivenID"}}
    Job:
      type: object
      additionalProperties: false
      required: [id, kind, state, due, failures]
      properties:
        id: {type: string}
        kind: {type: string}
        board: {$ref: "#/components/schemas/ID"}
        state: {type: string, enum: [waiting, running, failed], description: "`failed` has used up its attempts, and waits 30 days for a retry."}
        due: {type: string, format: date-time, nullable: true, description: "When it starts, or while it runs, when its lease ends. Null once it has failed."}
        failures: {type: integer}
        error: {type: string, description: The cause of the last failure.}

    Code:
      type: string
      description: The stable name of a kind of refusal.
      enum: [invalid, unauthenticated, forbidden, no_board, not_ranked, no_period, no_snapshot, not_found,
        conflict, period_closed, already_claimed, too_large, unavailable, internal]
    Problem:
      type: object
      additionalProperties: false
      required: [title, status, code, detail]
      properties:
        title: {type: string}
        status: {type: integer}
        code: {$ref: "#/components/schemas/Code"}
        detail: {type: string, description: Names the cause and the remedy.}
