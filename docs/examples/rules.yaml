# The rules that docs/writing-rules.md walks through.
- id: gateway-dropped-request
  title: our gateway dropped the request at once
  category: dependency.network
  owner: orchestrator
  confidence: possible
  when:
    stage: model_output
    error: {contains: model request failed}
    duration_ms: {below: 200}
  says: failed after only $this.duration_ms ms
  advice: Look for a restart of the gateway in front of $this.name.
  examples:
    fires:
      an instant failure:
        - {stage: model_output, error: model request failed, duration_ms: 40}
    quiet:
      a slow failure:
        - {stage: model_output, error: model request failed, duration_ms: 9000}

- id: return-without-order
  title: a return was made for an order that was not found
  category: orchestration.illegal_state
  outcome: suspect
  chain:
    - as: lookup
      when: {name: QueryOrder, output: {empty: true}}
      says: found no order
    - as: write
      when: {name: CreateReturn, failed: false}
      unless: {name: QueryOrder, output: {empty: false}}
      says: made a return all the same
  blame: write
  advice: Have $write.name refuse an order that $lookup.name did not find.
  examples:
    fires:
      nothing was found:
        - {tool: QueryOrder, output: {}}
        - {tool: CreateReturn, output: done, blamed: true}
    quiet:
      a second look found it:
        - {tool: QueryOrder, output: {}}
        - {tool: QueryOrder, output: {status: delivered}}
        - {tool: CreateReturn, output: done}
