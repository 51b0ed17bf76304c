# Errors that are no fault. A `benign` rule clears the step; with `outcome: incomplete` it also says that the run
# was stopped before its end.

- id: run-interrupted
  title: the run was paused or cancelled
  role: benign
  outcome: incomplete
  when:
    error:
      matches:
        - '\b(GraphInterrupt|NodeInterrupt|KeyboardInterrupt|GeneratorExit|CancelledError|ApprovalRequired|CallDeferred|InterruptException|RunCancelled\w*|APIUserAbortError)\b'
        - '\b(cancell?ed|interrupted|aborted|stopped) by (the )?(user|client|caller)\b|\buser (cancell?ed|aborted|interrupted)\b'
        - '用户(已|主动|手动)?(取消|中断|停止)'
    not: {error: {matches: 'time[d ]?.?out|deadline|超时'}}
  examples:
    fires:
      waiting for approval:
        - {stage: tool_execute, name: refund, error: "GraphInterrupt: (Interrupt(value='Approve?'),)"}
    quiet:
      cancelled because time ran out:
        - stage: tool_execute
          error: "CancelledError\n\nThe above exception was the direct cause of the following exception:\n\nTimeoutError"

- id: control-flow-exception
  title: an exception that only passes control on
  role: benign
  when:
    error: {has_word: [ParentCommand, GraphBubbleUp, StopAgentRun, FinalAnswerException]}
  examples:
    fires:
      a hand-off to another agent:
        - {stage: tool_execute, name: transfer, error: "ParentCommand: Command(goto='billing')"}
        - {stage: final_output, output: Billing will take it from here.}
    quiet:
      a hand-off that broke:
        - {stage: handoff, error: "KeyError: 'billing'"}

- id: user-declined
  title: a person declined the tool call
  role: benign
  when:
    stage: [tool_execute, tool_dispatch, human_review]
    error:
      matches:
        - '\buser (has )?(denied|declined|rejected|refused|does ?n.?t want)|(denied|declined|rejected) by (the )?(user|reviewer)\b'
        - '用户(已)?拒绝'
  examples:
    fires:
      a refused permission prompt:
        - {stage: tool_execute, name: shell, error: The user declined to run this command.}
        - {stage: final_output, output: "Understood, I left the files alone."}
    quiet:
      the system refused:
        - {stage: tool_execute, name: shell, error: "Access denied for user 'agent'"}

- id: search-found-nothing
  title: a search command found nothing
  role: benign
  when:
    stage: tool_execute
    input: {has_word: [grep, rg, diff, pgrep]}
    error: {matches: '^\W*(command (failed with|exited with) )?exit(ed with)? ?(code|status):? 1\W*$'}
  examples:
    fires:
      no match:
        - {stage: tool_execute, name: shell, input: {command: rg TODO src}, error: Exit code 1}
    quiet:
      a bad pattern:
        - {stage: tool_execute, name: shell, input: {command: rg '(' src}, error: Exit code 2}

- id: not-found-handled
  title: a service said "not found", and its caller took that as an answer
  role: benign
  when:
    stage: dependency_call
    http_status: [404, 410]
    not: {parent_failed: true}
    any: [{parent_failed: false}, {is_aside: true}]
  examples:
    fires:
      an honest miss:
        - {stage: tool_execute, step_id: t, name: lookup, output: No such customer.}
        - {stage: dependency_call, parent_id: t, http_status: 404}
    quiet:
      the tool raised:
        - {stage: tool_execute, step_id: t, name: lookup, error: lookup broke}
        - {stage: dependency_call, parent_id: t, http_status: 404}
