paths:
  /v1/boards/{board}/file:
    parameters:
      - $ref: "#/components/parameters/board"
    get:
      operationId: exportFile
      tags: [bulk]
      summary: Stream the file that `laurel export` writes
      description: If it fails midway, the connection is cut before the reply's end.
      x-complexity: O(n), while writes go on
      parameters:
        - {name: format, in: query, schema: {type: string, enum: [csv, jsonl], default: csv}}
        - {name: partition, in: query, description: Every partition by default., schema: {$ref: "#/components/schemas/ID"}}
        - $ref: "#/components/parameters/period"
        - $ref: "#/components/parameters/snapshot"
      responses:
        "200":
          description: Every entry as of one moment, in rank order.
          content:
            text/csv:
              schema: {type: string}
            application/jsonl:
              schema: {$ref: "#/components/schemas/Entry"}
        default: {$ref: "#/components/responses/Problem"}
    post:
      operationId: importFile
      tags: [bulk]
      summary: Import CSV, TSV or JSON Lines, as `laurel import` does
      description: |
        The body is the file, of up to 16 MiB. Every row is checked before any is applied, and a repeat resumes or
        changes nothing. Each parameter is the command's flag of that name, which is how refusals refer to it.
      x-complexity: O(rows × log n)
      parameters:
        - {name: map, in: query, description: 'A JSON object that gives targets their columns, such as `{"member":"player"}`.', schema: {type: string}}
        - {name: partition, in: query, description: Takes every row., schema: {$ref: "#/components/schemas/ID"}}
        - {name: skip_bad, in: query, description: Imports the good rows of a file that has bad ones., schema: {type: boolean, default: false}}
        - {name: again, in: query, description: Applies rows anew that were imported before., schema: {type: boolean, default: false}}
        - {name: encoding, in: query, description: "Of a file without a byte-order mark, such as `gbk`.", schema: {type: string, default: utf-8}}
        - {name: decimal_mark, in: query, schema: {type: string, enum: [point, comma]}}
        - {name: date_order, in: query, schema: {type: string, enum: [dmy, mdy, ymd]}}
        - {name: timezone, in: query, description: Of times without an offset., schema: {type: string, default: UTC}}
        - {name: repeated_hour, in: query, description: Which is meant of a time that the zone's clocks showed twice., schema: {type: string, enum: [first, second]}}
      requestBody:
        required: true
        content:
          "*/*": {}
      responses:
        "200":
          description: What the rows did.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [already_done, earlier, applied, unchanged, duplicate, dropped, held, skipped, remarks]
                properties:
                  already_done: {type: boolean, description: "Nothing was applied, since these rows had been imported before."}
                  earlier: {type: integer, description: The rows that earlier attempts had applied.}
                  applied: {type: integer}
                  unchanged: {type: integer}
                  duplicate: {type: integer}
                  dropped: {type: integer}
                  held: {type: integer}
                  skipped: {type: integer}
                  remarks: {type: array, description: "Why the first ten rows were skipped, and how the file was read.", items: {type: string}}
        default: {$ref: "#/components/responses/Problem"}

  /v1/schedule:
    get:
      operationId: previewSchedule
      tags: [time]
      summary: List the periods that a schedule would give from now on
      description: The parameters are the keys of a board's `period`. Nothing is changed.
      x-complexity: O(limit)
      parameters:
        - {name: board, in: query, description: "The board that would change to this schedule after its present period. A new one by default.", schema: {$ref: "#/components/schemas/ID"}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 100, default: 5}}
        - {name: every, in: query, schema: {$ref: "#/components/schemas/Every"}}
        - {name: cron, in: query, schema: {$ref: "#/components/schemas/Cron"}}
        - {name: length, in: query, schema: {$ref: "#/components/schemas/Duration"}}
        - {name: start, in: query, schema: {$ref: "#/components/schemas/Start"}}
        - {name: week_start, in: query, schema: {$ref: "#/components/schemas/WeekStart"}}
        - {name: day_start, in: query, schema: {$ref: "#/components/schemas/DayStart"}}
        - {name: timezone, in: query, schema: {$ref: "#/components/schemas/Timezone"}}
      responses:
        "200":
          description: The present period, or else the first, and those after it. A manual one has no `end`, and is the last.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [periods]
                properties:
                  periods:
                    type: array
                    items:
                      type: object
                      additionalProperties: false
                      required: [id, start, end]
                      properties:
                        id: {type: string}
                        start: {type: string, format: date-time, nullable: true}
                        end: {type: string, format: date-time, nullable: true}
        default: {$ref: "#/components/responses/Problem"}

  /v1/openapi.json:
    get:
      operationId: getDescriptionJSON
      tags: [operations]
      summary: Read this description as JSON
      x-complexity: O(1)
      security: []
      responses:
        "200":
          description: An OpenAPI document.
          content:
            application/json:
              schema: {type: object}
        default: {$ref: "#/components/responses/Problem"}
