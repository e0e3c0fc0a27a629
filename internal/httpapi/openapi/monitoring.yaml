paths:
  /metrics:
    get:
      operationId: getMetrics
      tags: [operations]
      summary: Read this node's metrics
      x-complexity: O(1)
      responses:
        "200":
          description: Prometheus's text format.
          content:
            text/plain:
              schema: {type: string}
        default: {$ref: "#/components/responses/Problem"}

  /v1/stats:
    get:
      operationId: getStats
      tags: [operations]
      summary: Read this node's throughput and latency of the last five minutes
      description: It covers HTTP and the Redis port, without administration, monitoring and the console's files.
      x-complexity: O(1)
      responses:
        "200":
          description: One sample a second, oldest first.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [samples]
                properties:
                  samples: {type: array, items: {$ref: "#/components/schemas/Sample"}}
        default: {$ref: "#/components/responses/Problem"}

  /debug/pprof/{profile}:
    get:
      operationId: getRuntimeProfile
      tags: [operations]
      summary: Profile this node
      description: For admins. `profile` is that of the CPU. It and `trace` are recorded first, one at a time.
      x-complexity: O(seconds), or O(goroutines)
      parameters:
        - {name: profile, in: path, required: true, schema: {type: string, enum: [profile, trace, heap, allocs, goroutine]}}
        - {name: seconds, in: query, description: How long to record., schema: {type: integer, minimum: 1, maximum: 60, default: 10}}
        - {name: debug, in: query, description: "Above 0, a profile that is not recorded comes as text.", schema: {type: integer, minimum: 0, maximum: 2, default: 0}}
      responses:
        "200":
          description: A file for `go tool pprof` or `go tool trace`.
          content:
            application/octet-stream:
              schema: {type: string, format: binary}
        default: {$ref: "#/components/responses/Problem"}

components:
  schemas:
    Sample:
      type: object
      additionalProperties: false
      required: [at, reads, writes, p50_ms, p99_ms]
      properties:
        at: {$ref: "#/components/schemas/Time"}
        reads: {type: number, description: Requests and commands a second.}
        writes: {type: number, description: Requests and commands a second. A batch is one request.}
        p50_ms: {type: number, description: "The median time in the server, or 0 if nothing was asked."}
        p99_ms: {type: number}
