paths:
  /v1/players/{member}/ban:
    parameters:
      - $ref: "#/components/parameters/member"
    put:
      operationId: banPlayer
      tags: [players]
      summary: Ban a player, or change the terms of their ban
      description: The player has left every open board when the reply comes. Without `until` or `duration` the ban is permanent.
      x-complexity: O(boards + the player's entries × log n)
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                reason: {type: string, maxLength: 1024}
                until: {$ref: "#/components/schemas/Time"}
                duration: {$ref: "#/components/schemas/Duration"}
      responses:
        "200": {$ref: "#/components/responses/Ban"}
        "201": {$ref: "#/components/responses/Ban"}
        default: {$ref: "#/components/responses/Problem"}
    get:
      operationId: getBan
      tags: [players]
      summary: Read a player's ban
      description: A player without one is `not_found`.
      x-complexity: O(log bans)
      responses:
        "200": {$ref: "#/components/responses/Ban"}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: unbanPlayer
      tags: [players]
      summary: Lift a ban, and restore the player's entries in the periods that are still open
      x-complexity: That of a ban
      responses:
        "204": {description: The player is not banned.}
        default: {$ref: "#/components/responses/Problem"}

  /v1/bans:
    get:
      operationId: listBans
      tags: [players]
      summary: List the bans, in no particular order
      x-complexity: O(log bans + limit)
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page of bans.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [bans, next]
                properties:
                  bans: {type: array, items: {$ref: "#/components/schemas/Ban"}}
                  next: {$ref: "#/components/schemas/Cursor"}
        default: {$ref: "#/components/responses/Problem"}

components:
  responses:
    Ban:
      description: The ban. The status is 201 if it is new.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Ban"}
  schemas:
    Ban:
      type: object
      additionalProperties: false
      required: [member, reason, since, until]
      properties:
        member: {type: string, nullable: true, description: Null in a list once the player has been erased.}
        reason: {type: string}
        since: {$ref: "#/components/schemas/Time"}
        until: {type: string, format: date-time, nullable: true, description: Null for a permanent ban.}
