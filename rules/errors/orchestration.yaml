- id: unknown-tool
  title: the model called a tool that does not exist
  category: orchestration.unknown_tool
  priority: 72
  symptom: wrong-tool
  when:
    any:
      - error:
          matches:
            - (unknown|unregistered|unrecogni[sz]ed|undefined|no.?such|non.?existent|unavailable|hallucinated)[ _]?tool
            - tool.?not.?(found|registered)|invalid tool( name|:)
            - \btool( name| named)?:?( \S+)? (is |was |does ?|has )?(not|n.t) (been )?(found|exist|registered|available|defined|known|recogni|offered|in (the|request)|among|one of)
            - not an? (valid|known|registered|available) tool|\bno tool (named|called|with|matching|registered|by)
            - (not|n.t) find (a |the )?tool
            - not (in|among|one of) (the )?(\w+ )?(request\.)?tool|\baction \S+ (don.t|does not) exist
            - \btool\b[^:\n]{0,30}(n.t|not) exist|\btool (that|which) is (unavailable|not|unknown)
            - \bno (tool|action) ['"`]|\bno\b.{0,30}\btool (exists|is (registered|available))
            - (available|valid|known|registered) (tools|actions)( are|:)|(tools|actions) available( are|:)
            - (工具|技能|插件|调用的函数) ?\S{0,30} ?(不存在|未注册|未定义)|(未知|不存在|未注册)的?(工具|技能)
            - (找不到|未找到|没有名为).{0,30}工具
      - error:
          matches:
            - (function|action) \S+ (is |was )?not (found|registered).{0,20}tool|never registered
            - (requested|called) function \S+ (is |was )?(not|unknown)|tool registry.{0,20}\bno
            - (\bno|not|nothing)\b.{0,40}in the tool.?(box|set|list|registry)
      - place: parser
        error:
          matches:
            - (unknown|no such|unsupported|no handler for) (function|action|skill)
            - (function|action) \S+ (is )?not (found|registered|defined)|no handler
    not: {error: {matches: '(unknown|unrecogni[sz]ed) tool(_| (type|choice|call id))'}}
  advice: Answer with the list of real tools, and remove names from the prompt that are not offered.
  examples:
    fires:
      invented: [{stage: tool_dispatch, error: there is no tool called send_fax}]
      Chinese: [{stage: tool_dispatch, error: 工具 send_fax 未注册}]
    quiet:
      the tool found nothing: [{stage: tool_execute, error: "tool get_order: order not found"}]

- id: tool-seems-unknown
  title: the tool that was called does not seem to be on offer
  category: orchestration.unknown_tool
  confidence: possible
  priority: 44
  symptom: wrong-tool
  when:
    error:
      matches:
        - (\bno|n.t|none of)( (an?|any|one|of|the|such|in|among|have|know|find))* tools? (on|that|goes|by|under|list)
        - (\bno|n.t|none of)( (an?|any|one|of|the|in|among))* (known|registered|available|offered|defined) tool
        - (n.t|not) (one of|among|in) (the|our|your|its) tools
        - \btool name\b.{0,40}(\bno|n.t|unknown|invalid|match)
        - \btool \S+ (is|was) (unknown|unavailable|undefined|unregistered|missing from)
        - (没有|无)(这个|该|此|叫.{1,30}的)工具|不在.{0,6}工具(列表|清单|集)
  advice: Compare the name with the tools that were offered, and answer with the list of real ones.
  examples:
    fires:
      loosely worded: [{stage: tool_execute, error: we don't have any tool by that name}]
    quiet:
      about a result: [{stage: tool_execute, error: no tool output was logged}]

- id: tool-does-not-suit
  title: the chosen tool does not suit the task
  category: orchestration.wrong_tool
  priority: 50
  symptom: wrong-tool
  when:
    error:
      matches:
        - (wrong|incorrect|inappropriate|unsuitable) tool\b([^ ]| (for|was|is|chosen|selected|used|to)|$)
        - not the (right|correct|proper) tool
        - \btool\b.{0,25}(not|n.t) (suit|meant|intended|designed|appropriate)|should have (used|called)
        - use (the )?\w+ tool instead
        - (选错|用错).{0,2}工具|工具选择.{0,2}(错误|不当)|工具.{0,6}不(适用|适合)
  advice: Say in each description when not to use the tool, and offer fewer tools at a time.
  examples:
    fires:
      reported by a check: [{stage: tool_dispatch, error: wrong tool for a refund request}]
    quiet:
      wrong arguments: [{stage: tool_dispatch, error: wrong type for amount}]

- id: turn-limit
  title: the run reached its limit of turns
  role: ending
  category: orchestration.loop
  priority: 73
  when:
    error:
      matches:
        # pydantic-ai last
        - GraphRecursion|recursion.limit|max_?(turns|steps|iterations)|CallLimitExceeded
        - (request|tool_calls)_limit of
        - \bmax(imum)?[ _](number of |allowed |\w+ )?(turns|steps|iter(ation)?s?|rounds)
        - \bmax(imum)?[ _](number of |allowed |\w+ )?(tool.calls|llm calls|hops|handoffs|auto.repl)
        - \b(turn|step|iteration|round|tool.call|loop)s?[ _](limit|cap)|\b(turn|iteration|tool.call) budget
        - too many (\w+ )?(turns|steps|iterations|rounds|tool calls)
        - (after|exceeded|limit of|used all|within|all) \d+ (\w+ )?(turns|steps|iterations|rounds|tool calls)
        - recursed \d+|(轮次|轮数|步数|迭代).{0,4}(用[完尽]|耗尽)
        - \d+ (turns|(super)?steps|iterations|rounds)\b.{0,20}(without|never|\bno\b)|\d+ ?(步|轮|次迭代).{0,4}(仍|未|没)
        - (limit|cap|maximum|ceiling|budget) (of|on|for) (\d+ )?(model calls|llm calls|tool calls|turns)\b
        - (limit|cap|maximum|ceiling|budget) (of|on|for) (\d+ )?(steps|iterations|rounds|recursion)\b
        - model.call.limit
        - \b(turns|steps|iterations|rounds)\b[^:\n]{0,25}(used up|exhausted|exceeded|ran out|limit|maximum)
        - out of (turns|steps|iterations)
        - 最大.{0,4}(轮|步数|迭代|循环)|(轮[数次]|步数|迭代次数|循环次数|工具调用次数).{0,8}(上限|超|限制)
    not: {error: {matches: 'rate.?limit|per.?min'}}
  advice: See what the last turns repeated. Raise the limit only if each of them made progress.
  examples:
    fires:
      a class: [{stage: plan, error: GraphRecursionError}]
      in other words: [{stage: plan, error: no answer after 12 turns}]
    quiet:
      recursion in code: [{stage: tool_execute, error: "RecursionError: maximum recursion depth exceeded"}]

- id: stuck-in-a-loop
  title: the run was stopped for repeating itself
  role: ending
  category: orchestration.loop
  priority: 73
  when:
    error:
      matches:
        - (stuck|caught) in.{0,8}loop|StuckInLoop|(loop|cycle|repetition).?detect|(infinite|endless|doom) loop
        - detected a.{0,12} loop|is looping
        - (same|identical) (tool|call|action|arguments|input).{0,40}(times|again|repeated|in a row)
        - repeat\w* .{0,20}(tool.call|action|same|identical)|reusing the same input
        - \b(same|identical)\b.{0,60}(repeated|over and over|in a row|consecutive)
        - \b(same|identical)\b.{0,60}(\d+|three|four|five|several|many) times
        - (keeps?|kept) (repeating|calling|looping)|repetitive|in circles|back and forth|ping.pong
        - \bloop\b.{0,20}(detected|found)
        - no progress|死循环|陷入.{0,4}循环|循环调用|重复(调用|执行).{0,6}(相同|同一|工具)|检测到.{0,4}循环
    not: {error: {matches: 'same error|InterpreterError'}}
  advice: Look at the result that the model kept getting. Make it say what to do next, or that nothing more exists.
  examples:
    fires:
      a guard: [{stage: plan, error: the same call was made 5 times in a row}]
    quiet:
      an event loop: [{stage: tool_execute, error: "RuntimeError: the event loop is closed"}]

- id: illegal-state
  title: a step ran in a state that does not allow it
  category: orchestration.illegal_state
  priority: 60
  when:
    error:
      matches:
        - (illegal|invalid|unexpected|wrong|inconsistent).?(\w+ )?(state\b|state.?(error|exception)|transition)
        - (not|n.t) (transition|move|go) from|transition.{0,40}not (allowed|permitted|valid)
        # LangGraph
        - InvalidUpdateError|CONCURRENT_GRAPH_UPDATE|one value per step
        - (wr[oi]te|update)\w* .{0,40}in the same (super)?step|without (a )?checkpointer
        - \b(run|thread|session|workflow|graph|agent)\b.{0,40}(already (processing|running|started)|is (still )?active)
        - \b(run|thread|session|workflow|task|conversation)\b.{0,40}already (complete|finish|closed|ended|cancel|termin)
        - (cannot|can.t|not allowed|not permitted).{0,45}in (the )?(current )?(state|status)
        - (cannot|can.t|not allowed|not permitted).{0,45}(while .{0,25}(running|active|pending)|in (the )?\S+ state)
        - (cannot|can.t|unable to)\b.{0,50}already (been )?(approved|rejected|closed|cancell?ed)
        - (cannot|can.t|unable to)\b.{0,50}already (been )?(completed|finished|shipped|resolved)
        - (request|call\w*|used?)\b.{0,20} before .{0,20}initiali[sz]
        - (session|server|client) (is |was )?not initiali[sz]ed|nothing to resume|no (pending )?interrupt
        - out of (order|sequence)
        # MCP
        - initiali[sz]ation.{0,25}(not|n.t) (yet )?(finish|complet|done)
        - \bsession.id\b.{0,30}(missing|absent|invalid|not valid|required)
        - (no|missing|invalid|unknown) (valid )?(mcp.)?session.id
        - (another|a previous|an earlier) (run|request|turn|response|task|operation).{0,30}(in progress|running|active)
        - already in progress|active (run|response)\b
        - \b(run|thread|workflow|conversation|agent|graph)\b.{0,12} (was|is|has been) (closed|ended|finished|completed|archived|locked)\b.{0,30}(can.?t|cannot|no (more|further))
        - \bno (\w+ )?(call|request|run|approval) (was|is) (pending|active|waiting)
        - no (pending|active) (tool.call|run|approval|turn)|(run|called|completed|finished) first\b
        - \b(run|thread|session|workflow|graph|agent|transaction)\b.{0,25}(is|was|has) ?(not|n.t|never) (been |yet )?(paused|running|started|active|open|suspended|waiting|interrupted)
        - (called|invoked|used) (before|after) .{0,30}(start|init|clos|connect|finish|end|complet|shut)
        - must (be called|call \S+) (first|before)|call \w+\(\) first|current transaction is aborted
        - 非法.{0,2}状态|状态.{0,12}(不允许|非法|不合法|无法|不能|不支持|不一致)
        - 已(取消|完成|关闭|结束|发货).{0,3}(不能|无法|不可)|状态(转换|流转|迁移|机)
  advice: Check the state before the step, and let only one writer move a run or a thread at a time.
  examples:
    fires:
      a state machine: [{stage: plan, error: cannot move from DONE to RUNNING}]
    quiet:
      an address: [{stage: tool_execute, error: state is a required field}]

- id: context-fields-clash
  title: fields clashed when the context was updated
  category: orchestration.illegal_state
  priority: 61
  symptom: context-update
  when:
    stage: context_update
    error:
      matches:
        - conflict|clash|colli[ds]|duplicate|already (exists|set|present|defined)|overwrit|merge|冲突|重复|已存在
  advice: Give each tool's result its own key in the context, or define how two values are merged.
  examples:
    fires:
      two results, one key: [{stage: context_update, error: "key 'status' is already set"}]
    quiet:
      too large: [{stage: context_update, error: the result is too large}]

- id: write-repeated
  title: the service says that this write was already made
  category: orchestration.duplicate_effect
  confidence: possible
  priority: 58
  when:
    place: [tool, agent]
    error:
      matches:
        - idempoten\w*.{0,60}(already|reused|conflict|same|in use)
        - duplicate.?(request|charge|payment|order|submission|transaction|refund|message|booking|write)
        - already (been )?(charged|refunded|paid|sent|submitted|processed|placed|booked)
        - (charged|sent|executed|created|applied|went out|ran) (twice|two times|more than once)|double.(charg|book)
        - duplicate (key|entry)|unique.?(constraint|violation)|重复(提交|下单|扣款|支付|请求|发送|退款)
  advice: Check whether the first write went through before another, and send an idempotency key with each.
  examples:
    fires:
      a second refund: [{stage: tool_execute, error: this payment was already refunded}]
    quiet:
      a read: [{stage: tool_execute, error: already at the last page}]

- id: off-task-reported
  title: a check found the work off the task
  category: orchestration.off_task
  priority: 50
  when:
    error:
      matches:
        - off.(task|topic|track|goal)|(goal|task|topic).drift
        - (drift|stray|deviat|wander)\w* (away )?from.{0,20}(task|goal|request|objective|question)
        - (unrelated|irrelevant|not relevant|nothing to do) (to|with) .{0,25}(task|question|request|goal|objective)
        - (not|n.t|fails? to) (address|answer)\b.{0,30}(question|the (user|task))|answers a different
        - 偏离.{0,6}(任务|目标|主题|需求)|答非所问|跑题|与.{0,10}(任务|问题|目标|需求)无关
  advice: Restate the task near the end of the context, and check the plan against it before acting.
  examples:
    fires:
      reported by a check: [{stage: plan, error: the plan is unrelated to the request}]
    quiet:
      a topic that is missing: [{stage: tool_execute, error: topic not found}]
