paths:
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

components:
  schemas:
    Webhook:
      type: object
      additionalProperties: false
      required: [url]
      properties:
        id: {$ref: "#/components/schemas/ID"}
        url: {type: string, maxLength: 2048, description: An http or https address.}
        secret: {type: string, description: "`whsec_` and 24 to 64 bytes in base64. Without it, a webhook keeps its secret or is given one."}
        events: {type: array, description: All by default., items: {type: string, enum: [period.closed, rewards.issued, leader.changed, score.anomaly]}}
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
