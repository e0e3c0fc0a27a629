paths:
  /v1/players/{member}/recent/{list}:
    parameters:
      - $ref: "#/components/parameters/member"
      - {name: list, in: path, required: true, schema: {$ref: "#/components/schemas/ID"}}
    post:
      operationId: pushRecent
      tags: [players]
      summary: Put an item at the front of a player's list
      description: |
        An item is there only once, and a list keeps the last 100.
      x-complexity: O(items + log players)
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [item]
              properties:
                item: {$ref: "#/components/schemas/GivenID"}
      responses:
        "200":
          description: The list, newest first.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [items]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/RecentItem"}}
        default: {$ref: "#/components/responses/Problem"}
    get:
      operationId: getRecent
      tags: [players]
      summary: Read a player's list
      x-complexity: O(items + log players)
      responses:
        "200":
          description: The list, newest first.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [items]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/RecentItem"}}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: clearRecent
      tags: [players]
      summary: Empty a player's list
      x-complexity: O(log players)
      responses:
        "204": {description: The list is empty.}
        default: {$ref: "#/components/responses/Problem"}

  /v1/players/{member}/checkins:
    parameters:
      - $ref: "#/components/parameters/member"
    post:
      operationId: checkIn
      tags: [players]
      summary: Check a player in
      description: |
        With `at`, this makes up for an earlier day.
      x-complexity: O(days + log players)
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                at: {$ref: "#/components/schemas/Time"}
      responses:
        "200":
          description: The calendar with that day's month, and `added`.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Checkins"}
        default: {$ref: "#/components/responses/Problem"}
    get:
      operationId: getCheckins
      tags: [players]
      summary: Read a player's calendar and streak
      x-complexity: O(days + log players)
      parameters:
        - {name: month, in: query, description: "Such as 2027-01. The default is this month.", schema: {type: string}}
      responses:
        "200":
          description: The calendar.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Checkins"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/players/{member}/activity:
    parameters:
      - $ref: "#/components/parameters/member"
    get:
      operationId: getActiveDays
      tags: [players]
      summary: List the days on which a player was active
      x-complexity: O(days)
      parameters:
        - $ref: "#/components/parameters/first_day"
        - $ref: "#/components/parameters/last_day"
      responses:
        "200":
          description: The days. `active` says whether there are any.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [from, to, active, days]
                properties:
                  from: {$ref: "#/components/schemas/Day"}
                  to: {$ref: "#/components/schemas/Day"}
                  active: {type: boolean}
                  days: {type: array, items: {$ref: "#/components/schemas/Day"}}
        default: {$ref: "#/components/responses/Problem"}

  /v1/activity:
    get:
      operationId: countActives
      tags: [players]
      summary: Count the distinct players of some days
      x-complexity: O(players) bits for about a dozen bitmaps a month, and for each item of the series
      parameters:
        - $ref: "#/components/parameters/first_day"
        - $ref: "#/components/parameters/last_day"
        - $ref: "#/components/parameters/by"
      responses:
        "200":
          description: The exact count. With `by`, `series` has one for each unit, cut to the range.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [from, to, active]
                properties:
                  from: {$ref: "#/components/schemas/Day"}
                  to: {$ref: "#/components/schemas/Day"}
                  active: {type: integer, format: int64, minimum: 0}
                  series: {type: array, items: {$ref: "#/components/schemas/Actives"}}
        default: {$ref: "#/components/responses/Problem"}

  /v1/activity/retention:
    get:
      operationId: getRetention
      tags: [players]
      summary: Count the players of each day, week or month who came back
      x-complexity: O(players) bits for each cohort and point, and for every 16 days before new ones
      parameters:
        - $ref: "#/components/parameters/first_day"
        - $ref: "#/components/parameters/last_day"
        - $ref: "#/components/parameters/by"
        - {name: after, in: query, description: "Up to 12 numbers of units, with commas. The default is 1,7,30 by day, and otherwise 1,2,3.", schema: {type: string}}
        - {name: cohort, in: query, description: "Those who were first seen in the unit, or all who were active in it.", schema: {type: string, enum: [new, active], default: new}}
      responses:
        "200":
          description: One cohort for each whole unit that shares a day with the range.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [cohorts]
                properties:
                  cohorts: {type: array, items: {$ref: "#/components/schemas/Cohort"}}
        default: {$ref: "#/components/responses/Problem"}

  /v1/calendar:
    get:
      operationId: getCalendar
      tags: [players]
      summary: Read the time zone of check-ins and activity
      x-complexity: O(1)
      responses:
        "200":
          description: The zone and its date.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Calendar"}
        default: {$ref: "#/components/responses/Problem"}
    put:
      operationId: putCalendar
      tags: [players]
      summary: Set the time zone of check-ins and activity
      description: |
        It holds on every node. Days that are recorded stay as they are.
      x-complexity: O(1)
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [timezone]
              properties:
                timezone: {type: string, example: Asia/Shanghai}
      responses:
        "200":
          description: The zone and its date.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Calendar"}
        default: {$ref: "#/components/responses/Problem"}

components:
  parameters:
    first_day: {name: from, in: query, description: "The first day. The default is `to`, and the range has at most 366 days.", schema: {$ref: "#/components/schemas/Day"}}
    last_day: {name: to, in: query, description: "The last day, included. The default is today.", schema: {$ref: "#/components/schemas/Day"}}
    by: {name: by, in: query, description: Weeks start on Monday., schema: {type: string, enum: [day, week, month]}}
  schemas:
    Day: {type: string, format: date, description: A date in the calendar's time zone.}
    Calendar:
      type: object
      additionalProperties: false
      required: [today, timezone]
      properties:
        today: {$ref: "#/components/schemas/Day"}
        timezone: {type: string}
    RecentItem:
      type: object
      additionalProperties: false
      required: [item, at]
      properties:
        item: {$ref: "#/components/schemas/ID"}
        at: {$ref: "#/components/schemas/Time"}
    Checkins:
      type: object
      additionalProperties: false
      required: [today, timezone, days, streak, longest, total]
      properties:
        added: {type: boolean, description: "After a check-in, whether it was the first of its day."}
        today: {$ref: "#/components/schemas/Day"}
        timezone: {type: string}
        days: {type: array, description: The check-ins of one month., items: {$ref: "#/components/schemas/Day"}}
        streak: {type: integer, description: The run of days that ends today or yesterday.}
        longest: {type: integer, format: int64, minimum: 0}
        total: {type: integer, format: int64, minimum: 0}
    Actives:
      type: object
      additionalProperties: false
      required: [from, to, active]
      properties:
        from: {$ref: "#/components/schemas/Day"}
        to: {$ref: "#/components/schemas/Day"}
        active: {type: integer, format: int64, minimum: 0}
    Cohort:
      type: object
      additionalProperties: false
      required: [from, to, players, retained]
      properties:
        from: {$ref: "#/components/schemas/Day"}
        to: {$ref: "#/components/schemas/Day"}
        players: {type: integer, format: int64, minimum: 0}
        retained: {type: array, description: Units that have not begun are left out., items: {$ref: "#/components/schemas/Return"}}
    Return:
      type: object
      additionalProperties: false
      required: [after, active]
      properties:
        after: {type: integer, format: int64, minimum: 0}
        active: {type: integer, format: int64, minimum: 0}
