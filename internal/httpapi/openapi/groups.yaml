paths:
  /v1/groups/{group}/members:
    parameters:
      - {name: group, in: path, required: true, schema: {$ref: "#/components/schemas/ID"}}
    get:
      operationId: listGroupMembers
      tags: [players]
      summary: List a group's members, in order of id
      x-complexity: O(log players + limit)
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page of players.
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
    put:
      operationId: replaceGroupMembers
      tags: [players]
      summary: Replace a group's members, in one commit
      x-complexity: That of a join for each player who comes or goes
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
        "204": {description: The group has these members.}
        default: {$ref: "#/components/responses/Problem"}

  /v1/groups/{group}/members/{member}:
    parameters:
      - {name: group, in: path, required: true, schema: {$ref: "#/components/schemas/ID"}}
      - $ref: "#/components/parameters/member"
    put:
      operationId: joinGroup
      tags: [players]
      summary: Move a player, with their scores, into a group
      description: A player is in one group at a time, so this takes them out of any other.
      x-complexity: O(log n) for each source of each board that is derived by group, whatever the group's size
      responses:
        "200":
          description: The player is in the group.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [added]
                properties:
                  added: {type: boolean, description: The player was not in it before.}
        default: {$ref: "#/components/responses/Problem"}
    get:
      operationId: getGroupMember
      tags: [players]
      summary: Test whether a player is in a group
      description: One who is not is `not_found`.
      x-complexity: O(log players)
      responses:
        "200": {$ref: "#/components/responses/GroupMembership"}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: leaveGroup
      tags: [players]
      summary: Take a player, with their scores, out of a group
      x-complexity: That of a join
      responses:
        "204": {description: The player is not in the group.}
        default: {$ref: "#/components/responses/Problem"}

  /v1/players/{member}/group:
    parameters:
      - $ref: "#/components/parameters/member"
    get:
      operationId: getPlayerGroup
      tags: [players]
      summary: Find a player's group
      x-complexity: O(log players)
      responses:
        "200": {$ref: "#/components/responses/GroupMembership"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/boards/{board}/members/{member}/division:
    parameters:
      - $ref: "#/components/parameters/board"
      - $ref: "#/components/parameters/member"
    get:
      operationId: getDivision
      tags: [standings]
      security: [{key: []}, {}]
      summary: Find a member's division in a league, whether or not they have scored in this period
      x-complexity: O(log n)
      responses:
        "200":
          description: The division.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [member, division]
                properties:
                  member: {$ref: "#/components/schemas/ID"}
                  division: {$ref: "#/components/schemas/ID"}
        default: {$ref: "#/components/responses/Problem"}

components:
  responses:
    GroupMembership:
      description: The player's group.
      content:
        application/json:
          schema:
            type: object
            additionalProperties: false
            required: [member, group]
            properties:
              member: {$ref: "#/components/schemas/ID"}
              group: {type: string, nullable: true}
  schemas:
    Source:
      type: object
      description: Makes the board a live, read-only merge of others, whose fields and period it inherits.
      additionalProperties: false
      required: [boards]
      properties:
        boards: {type: array, minItems: 1, maxItems: 100, items: {$ref: "#/components/schemas/ID"}}
        aggregate: {type: string, enum: [best, sum], description: "The default is best, or by group sum."}
        partitions: {type: string, enum: [merge, keep], default: merge}
        by: {type: string, enum: [group], description: "Makes the rows groups, scored from their members."}
        segment: {type: string, description: Counts only the players of this segment.}
    League:
      type: object
      description: Seats members in cohorts, which are the partitions `DIVISION/N`, and moves them between divisions at each closing.
      additionalProperties: false
      required: [divisions]
      properties:
        divisions: {type: array, minItems: 1, maxItems: 100, description: From the lowest to the highest., items: {type: string}}
        cohort: {type: integer, minimum: 2, maximum: 10000, default: 30}
        promote: {type: integer, minimum: 0, default: 0}
        demote: {type: integer, minimum: 0, default: 0}
