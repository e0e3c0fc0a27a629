paths:
  /v1/players/{member}/export:
    parameters:
      - $ref: "#/components/parameters/member"
    get:
      operationId: exportPlayer
      tags: [players]
      summary: Export all that is stored about a player
      x-complexity: O(boards + archives + partitions in snapshots)
      responses:
        "200":
          description: The player's data. For an id that is not known, every part is empty.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/PlayerExport"}
        default: {$ref: "#/components/responses/Problem"}

components:
  schemas:
    PlayerExport:
      type: object
      additionalProperties: false
      required: [member, profile, boards, partitions, rewards, ban, groups, friends, listed_by, segments, draws_won, recent, checkins, active_days, recent_events, audit]
      properties:
        member: {$ref: "#/components/schemas/ID"}
        profile: {type: object, nullable: true}
        boards: {type: array, items: {$ref: "#/components/schemas/PlayerOnBoard"}}
        partitions:
          type: array
          description: The player's own tables, on boards with player_partitions.
          items:
            type: object
            additionalProperties: false
            required: [board, entries]
            properties:
              board: {$ref: "#/components/schemas/ID"}
              entries: {type: array, items: {$ref: "#/components/schemas/Entry"}}
        rewards: {type: array, items: {$ref: "#/components/schemas/Reward"}}
        ban: {type: object, nullable: true, allOf: [{$ref: "#/components/schemas/Ban"}]}
        groups:
          type: array
          description: The groups that the player is and was in, newest first.
          items:
            type: object
            additionalProperties: false
            required: [group, since, until]
            properties:
              group: {$ref: "#/components/schemas/ID"}
              since: {$ref: "#/components/schemas/Time"}
              until: {type: string, format: date-time, nullable: true}
        friends: {type: array, items: {$ref: "#/components/schemas/ID"}}
        listed_by: {type: integer, description: How many players list this one as a friend.}
        segments:
          type: array
          items:
            type: object
            additionalProperties: false
            required: [segment]
            properties:
              segment: {$ref: "#/components/schemas/ID"}
              expires_at: {$ref: "#/components/schemas/Time"}
        draws_won: {type: array, items: {$ref: "#/components/schemas/ID"}}
        recent: {type: object, description: By list., additionalProperties: {type: array, items: {$ref: "#/components/schemas/RecentItem"}}}
        checkins: {type: array, items: {$ref: "#/components/schemas/Day"}}
        active_days: {type: array, items: {$ref: "#/components/schemas/Day"}}
        recent_events: {type: object, description: "By board, the values that its feed keeps of the player's last events."}
        audit: {type: array, description: The administrative acts that concern the player., items: {type: object}}
    PlayerOnBoard:
      type: object
      additionalProperties: false
      required: [board, entries]
      properties:
        board: {$ref: "#/components/schemas/ID"}
        entries: {type: array, description: "Live, archived and in snapshots.", items: {$ref: "#/components/schemas/PastStanding"}}
        submissions: {type: array, items: {$ref: "#/components/schemas/PastSubmission"}}
        contributions: {type: array, description: What a rolling board counts for each step., items: {$ref: "#/components/schemas/PastSubmission"}}
        hidden: {type: array, description: What a ban has taken off the board., items: {$ref: "#/components/schemas/PastSubmission"}}
        division: {type: string}
        guard: {type: object, description: "What the player has used of the guard's limits, and their scores in review."}
