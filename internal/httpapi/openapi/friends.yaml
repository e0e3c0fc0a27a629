paths:
  /v1/players/{member}/friends:
    parameters:
      - $ref: "#/components/parameters/member"
    get:
      operationId: listFriends
      tags: [players]
      summary: List a player's friends in order of id
      x-complexity: O(friends), and a look-up for each with mutual
      parameters:
        - $ref: "#/components/parameters/mutual"
        - {name: common_with, in: query, description: "Keeps those whom this player lists too. Not with a player token.", schema: {$ref: "#/components/schemas/ID"}}
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page of friends. `total` counts all pages.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [friends, total, next]
                properties:
                  friends: {type: array, items: {$ref: "#/components/schemas/ID"}}
                  total: {type: integer, format: int64, minimum: 0}
                  next: {$ref: "#/components/schemas/Cursor"}
        default: {$ref: "#/components/responses/Problem"}
    put:
      operationId: replaceFriends
      tags: [players]
      summary: Replace a player's friends
      x-complexity: O(friends × log players)
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [friends]
              properties:
                friends: {type: array, maxItems: 1000, items: {$ref: "#/components/schemas/GivenID"}}
      responses:
        "200":
          description: The number of friends.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [total]
                properties:
                  total: {type: integer, format: int64, minimum: 0}
        default: {$ref: "#/components/responses/Problem"}

  /v1/players/{member}/friends/{friend}:
    parameters:
      - $ref: "#/components/parameters/member"
      - {name: friend, in: path, required: true, schema: {$ref: "#/components/schemas/ID"}}
    put:
      operationId: addFriend
      tags: [players]
      summary: Add a friend
      description: |
        Friendship is one-way. A player who has 1,000 friends gets `conflict`.
      x-complexity: O(friends + log players)
      responses:
        "200":
          description: Whether the friend is new.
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
      operationId: getFriend
      tags: [players]
      summary: Test a friendship
      description: |
        One that does not exist is `not_found`.
      x-complexity: O(log players)
      responses:
        "200":
          description: The player lists the friend. `mutual` says that the friend lists them too.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [member, friend, mutual]
                properties:
                  member: {$ref: "#/components/schemas/ID"}
                  friend: {$ref: "#/components/schemas/ID"}
                  mutual: {type: boolean}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: removeFriend
      tags: [players]
      summary: Remove a friend
      x-complexity: O(friends + log players)
      responses:
        "204": {description: The player does not list the friend.}
        default: {$ref: "#/components/responses/Problem"}

  /v1/boards/{board}/members/{member}/friends:
    parameters:
      - $ref: "#/components/parameters/board"
      - $ref: "#/components/parameters/member"
    get:
      operationId: getAmongFriends
      tags: [players]
      summary: Read the entries of a player and their friends
      description: |
        Those without an entry are left out. On an exclusive board, no partition means the player's own.
        It needs a key or the player's token, even on a public board.
      x-complexity: O(friends × log n)
      parameters:
        - $ref: "#/components/parameters/partition"
        - $ref: "#/components/parameters/period"
        - $ref: "#/components/parameters/snapshot"
        - $ref: "#/components/parameters/compare"
        - $ref: "#/components/parameters/include"
        - $ref: "#/components/parameters/mutual"
      responses:
        "200":
          description: Entries in rank order, each with `friend_rank`.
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
        default: {$ref: "#/components/responses/Problem"}

  /v1/players/{member}/ranks:
    parameters:
      - $ref: "#/components/parameters/member"
    get:
      operationId: listRanks
      tags: [players]
      summary: List a player's present entries on all boards and partitions
      description: |
        A page may be short or empty and still have a `next`.
      x-complexity: O(tables × log n), for at most 1,000 tables a page
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page of entries by board and partition, each with `board`.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [ranks, next]
                properties:
                  ranks: {type: array, items: {$ref: "#/components/schemas/Standing"}}
                  next: {$ref: "#/components/schemas/Cursor"}
        default: {$ref: "#/components/responses/Problem"}

components:
  parameters:
    mutual: {name: mutual, in: query, description: Keeps only the friends who list the player in return., schema: {type: boolean, default: false}}
  schemas:
    Entry:
      properties:
        friend_rank: {type: integer, minimum: 1, description: "On a board among friends, the rank among them."}
    Standing:
      properties:
        board: {type: string, description: "Among a player's ranks, the board."}
