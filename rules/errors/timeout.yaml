- id: queue-timeout
  title: the request timed out while waiting in a queue
  category: timeout.queue
  priority: 71
  when:
    all:
      - error:
          matches:
            - \bqueue|backlog|wait(ing)?.?(list|room)|\bin line\b
            - wait\w* (\S+ ){0,2}(for|to be) .{0,20}(slot|worker|capacity|scheduled|replica|picked up)|排队|队列
      - error:
          matches:
            - time.?out|timed.out|too long|expired|longer than|deadline|gave up|wait(ing)?.time|queue.wait
            - (for|after|waited|spent|than) \d+ ?(s|ms|sec\w*|min\w*)\b
            - 超时|过长|过久|太久|等待.{0,8}超
    not:
      error: {matches: 'queue.?pool|queue.{0,12}(full|size|length|depth)|队列已满'}
  advice: Allow for the queue in the timeout, send fewer requests at peak, or buy reserved capacity.
  examples:
    fires:
      never scheduled: [{stage: model_output, http_status: 504, error: job expired after 40 s in the queue}]
      Chinese: [{stage: model_output, error: 排队时间过长，任务已取消}]
    quiet:
      a connection pool: [{stage: tool_execute, error: "QueuePool exhausted, connection timed out"}]

- id: pool-timeout
  title: no pooled connection came free in time
  category: timeout.connect
  priority: 70
  when:
    error:
      matches:
        - pool.?time.?out|QueuePool|\bpool\b.{0,40}(timed.out|time.?out|exhausted)|连接池.{0,12}(超时|耗尽|已满)
        - 获取.{0,6}连接.{0,4}超时
        - (timed.out|time.?out).{0,30}(acquir|fetch|obtain|get|wait|check)\w*.{0,25}(connection|\bpool\b)
        - (acquire|obtain|get) a.{0,12} connection.{0,30}(within|after|in time)|connection is not available
        - \b(free|idle|spare|pooled|available) connection|connections?\b.{0,20}(all )?in use
        - \bpool\b.{0,25}(\bis (full|empty)|no connection)
  advice: Release connections when done with them, then enlarge the pool or lower the concurrency.
  examples:
    fires:
      database pool: [{stage: tool_execute, error: timed out acquiring a connection after 10 s}]
    quiet:
      a pool named in a slow read: [{stage: tool_execute, error: "HTTPConnectionPool(host='crm'): read timeout"}]

- id: connect-timeout
  title: no connection was made in time
  category: timeout.connect
  priority: 69
  when:
    error:
      matches:
        - connect(ion|ing)?.?(has )?(time.?out|timed.?out)|connect ETIMEDOUT|ETIMEDOUT [\d.]+:\d|\[Errno (110|60)\]
        - WinError 10060
        - (connect(ing|ion)? to|dial(ing)?|handshake|establish\w*)\b.{0,90}(timed.out|time.?out\b[^=]|timeout$)
        - (timed.out|time.?out).{0,25}(connecting|to connect|establish|handshake|dialing|opening a)
        - (timed.out|time.?out|gave up).{0,30}connect(ion)?\b.{0,15}(set.?up|establish|phase|attempt)
        - (timed.out|time.?out|gave up).{0,30}(open|establish|set)\w* .{0,12}(tcp|socket|connection)
        - (?-i:\bSYN\b)|(connect|connection) (phase|attempt|set.?up).{0,30}(timed.out|time.?out|too long|exceeded|took)
        - connect(ing|ion)\b[^:\n]{0,30}took (more|longer|over|too)|[秒s] ?内.{0,6}(建立连接|连上|连接)
        - (not|n.t|unable to|failed to) (connect|establish|open a).{0,50}(within|in time)|ServerSelectionTimeout
        - cancell?ed while waiting for connection
        - (\bno|without a) connection\b.{0,40}(within|in time|timeout)
        - connection\b.{0,30}(not|n.t) (be )?(made|established|opened).{0,30}(within|in time)
        - (连接|建连|握手).{0,20}超时
    not:
      # The OpenAI and Anthropic JavaScript SDKs raise this class for any timeout, and LiteLLM words it alike.
      error: {matches: 'accepted the connection|APIConnectionTimeout|read.?time.?out|read timed out|timeout passed|while reading'}
  advice: Check the host, port, proxy and firewall from where the agent runs. The request was never sent, so retry.
  examples:
    fires:
      httpx: [{stage: model_output, error: httpx.ConnectTimeout}]
      Go: [{stage: tool_execute, error: "dial tcp 10.2.0.8:6379: i/o timeout"}]
    quiet:
      a class that covers every timeout: [{stage: model_output, error: APIConnectionTimeoutError}]

- id: deadline-passed
  title: a watchdog or time budget ran out
  category: timeout.deadline
  priority: 66
  when:
    any:
      - error:
          matches:
            - watchdog|wall.?(clock|time)|time.?(budget|limit)|TimeLimitExceeded
            - max(imum)?.(\w+.)?(execution|run|running).?(time|duration)|max(imum)?.duration
            - \b(step|run|task|agent|workflow|job|node|execution|turn|overall)\b[^:\n]{0,30}(timed.out|time.?out\b)
            - \b(global|total|activity|command|script|process|sandbox|cell)\b[^:\n]{0,30}(timed.out|time.?out\b)
            - (step|run|task|agent|workflow|node|execution)_?(time.?out|deadline)|ran (for )?(longer|too long)
            - (allott?ed|allowed) time
            - (killed|terminated)\b.{0,30}(after|at|at the) \d+(\.\d+)?[ -]?(s\b|ms|m\b|sec|min)
            - (cancell?ed|stopped|halted)\b.{0,30}(after|at|at the) \d+(\.\d+)?[ -]?(s\b|ms|m\b|sec|min)
            - TimeoutExpired
            - (timed.out|time.?out)\b[^:\n]{0,25}\b(running|executing|execution|command|script)\b|r[au]n out of time
            - \b(ran|running)\b.{0,20}(past|over|beyond) .{0,12}\d ?(s|ms|m|sec\w*|min\w*)\b
            - overr[au]n.{0,20}\d+ ?(s\b|sec|min|hour)|(no|missed) heartbeat
            - (invocation|execution|function|lambda).time.?out|time (allowed|allott?ed|is up)
            - budget.{0,12}\d ?(s|ms|sec\w*|min\w*)\b|\d ?(s|ms|seconds?|minutes?) (\w+ )?(budget|limit|allowance|cap\b)
            - 看门狗|(任务|步骤|执行|运行|整体|工作流|节点|命令|脚本).{0,6}超时
            - (执行|运行|总|流程|任务)(时间|时长|耗时).{0,10}(超|上限)|时间预算|时限
      - error:
          matches:
            - deadline.{0,30}(exceed|passed|reached|expired|elapsed|\bhit\b|missed|\d ?m?s\b)
            - (exceed|pas[st]|reach|hit|miss|over|beyond|before|\bby\b).{0,25}deadline
    not:
      any:
        - http_status: [408, 504]
        - error:
            matches:
              - read.?time|awaiting headers|request.?timed.out|APITimeout|rate.?limit
              - (project|application|submission|payment|filing) deadline
  advice: See which step used the time. Make it faster or split it, or raise the budget if the work needs it.
  examples:
    fires:
      watchdog: [{stage: tool_execute, error: watchdog_timeout}]
      run budget: [{stage: plan, error: the run went past its 90 s budget}]
    quiet:
      a gateway's deadline: [{stage: model_output, http_status: 504, error: DEADLINE_EXCEEDED}]

- id: read-timeout
  title: the reply did not come in time
  category: timeout.read
  priority: 57
  when:
    any:
      - http_status: [408, 504, 524]  # 524: Cloudflare
      - error:
          matches:
            - timed.?out
            - (read|write|request|response|socket|gateway|idle|headers|body|api|model|statement|upstream).?time.?out
            - time.?out.?(error|exception|expired|exceeded|reached|occurred|after|of \d|while|waiting|awaiting)
            - \d ?m?s timeout
            - (due to|because of|with a|hit a|hit the|i/o) timeout|^\W*timeout\W*$|deadline.?exceeded
            - (no|not|n.t|never|nothing) .{0,20}(respon|repl|answer|receiv|return|arriv|back|data|bytes|tokens?|finish|complete).{0,30}(within|in time|(for|after|in) \d+ ?(s|ms|sec|min))
            - took too long|stream.{0,12}(stalled|idle)|(silent|idle|inactiv\w+|stalled|hung|unanswered) (for|after) \d
            - \d ?(s|ms|seconds|minutes)\b.{0,20}(without|with no|and no) .{0,20}(respon|repl|chunk|data|token|bytes|answer)
            - 超时|(等待|响应).{0,8}(过长|过久|太久)|[秒s]内.{0,6}[未没无].{0,6}(响应|返回)
            - (waited|waiting).{0,40}(too long|\d ?(s|ms|seconds)\b|gave up)|gave up waiting|too slow
            - stopped responding|no timely|time.?out\b.{0,20}(elapsed|passed|hit|ran out)
  advice: Retry, with an idempotency key if it writes. If it recurs, stream the reply or raise the timeout.
  examples:
    fires:
      bare: [{stage: model_output, error: the call timed out}]
      without the word: [{stage: tool_execute, error: inventory did not answer within 8 s}]
    quiet:
      a setting's name: [{stage: tool_execute, error: "ValueError: timeout must be positive"}]

- id: timeout-mentioned
  title: the error speaks of a wait that ran out, and of nothing more exact
  category: timeout.read
  confidence: possible
  priority: 31
  when:
    any:
      - error: {matches: '(^|[^''"\w])timeout($|[^''"=:\w]|: \D)|_timeout\b($|[^=''"])'}
      - all:
          - error: {matches: '\d[ -]?(s|ms|secs?|seconds?|mins?|minutes?)\b|\d ?(秒|分钟)'}
          - error:
              matches:
                - gave up|giving up|abandon|abort|\bnothing\b|\bstill\b|\bnever\b|elapsed|took (more|longer|over)
                - 放弃|仍未|无响应
    not: {error: {matches: 'timeout (must|should|value|param)|timeout\.\w|attempts|retries'}}
  advice: Retry, and log which timer fired and its value.
  examples:
    fires:
      terse: [{stage: tool_execute, error: search failed (timeout)}]
    quiet:
      an argument: [{stage: tool_execute, error: "fetch(timeout=5) failed"}]
