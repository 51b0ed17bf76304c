- id: content-filtered
  title: a content filter refused the prompt or the reply
  category: content.moderation
  confidence: certain
  priority: 80
  when:
    any:
      - {place: model, error_code: 1301}  # Zhipu
      - error:
          matches:
            - content.?(filter|policy|management|moderation|safety|blocked)|ResponsibleAI|moderation_blocked  # OpenAI, Azure
            - (finish|block|stop).?reason\W{0,6}(\w+\.)?(safety|recitation|blocklist|spii|refusal)|PROHIBITED_CONTENT  # Google
            - data.?inspection.?failed|content exists risk|SensitiveContent|guardrail.?intervened  # Qwen, DeepSeek, Bedrock
            - (block|flag|reject|refus|filter|violat|withh[eo]ld|trigger|stopp|declin|fail|tripp)\w*.{0,45}(safety|moderation|(usage|use) polic|guardrail|guidelines)
            - (safety|moderation|guardrail|usage polic).{0,40}(block|flag|reject|refus|filter|violat|withh[eo]ld|trigger|trip|declin|interven)
            - (inappropriate|unsafe|sensitive|harmful|prohibited|disallowed|objectionable|explicit) (content|words?|material|language)
            - (considered|flagged as|deemed|classified as) (\w+ )?(high.risk|unsafe|harmful|inappropriate|sensitive)|\bnsfw\b|jailbreak
            - 敏感(词|内容|信息|话题)|内容.{0,6}(违规|审核|安全|不合规|风险|敏感)|(违规|不当|不安全|违禁|不良).{0,4}(内容|信息|词)|安全(审核|策略|审查)|涉[黄政暴]
  advice: Find what tripped the filter, in the prompt or in retrieved text, and change it. The same input fails again.
  examples:
    fires:
      a code: [{stage: model_output, http_status: 400, error_code: content_filter, error: refused}]
      in other words: [{stage: model_output, error: the reply was withheld by our safety classifier}]
    quiet:
      a search filter: [{stage: tool_execute, error: unknown filter on column content}]

- id: context-too-long
  title: the input does not fit the model's context
  category: content.context_length
  confidence: certain
  priority: 79
  when:
    any:
      - {place: model, error_code: 1261}  # Zhipu
      - error:
          matches:
            - context.?(length|window|size|limit).{0,50}(exceed|overflow|too |full|is (only )?\d|of (only )?\d|reached)|context.?overflow
            - (exceed|larger|longer|greater|beyond|over|fit|than).{0,45}(context.?(length|window|size|limit)|model.s context|max.(model|seq\w*).len|(model|sequence) length)
            - (prompt|input|conversation|messages?|history|context|transcript)\b.{0,30}too.(long|large|big)|too many (input|prompt|total) tokens
            - (prompt|input|conversation|history|messages?).{0,12}(tokens?|length).{0,45}(exceed|over the|above|more than|greater than|> ?\d)
            - (prompt|input|conversation|history|request)\b.{0,25}\d ?k? tokens.{0,40}(max|limit|exceed|only|at most|accepts)
            - exceed\w*.{0,20}(model|input|prompt|message).{0,8}token.?limit|range of input length|reduce the length of  # Moonshot, Qwen
            - (上下文|输入|提示词?|prompt|对话|消息|历史).{0,14}(过长|超长|太长|(长度|token|窗口).{0,8}超)|超[出过].{0,14}(上下文|最大输入|输入长度)
    not:
      error: {matches: 'string.too.long|(name|id)\W{0,4}(is )?too long'}
  advice: Count tokens before the call. Trim or summarise old turns, and cap the size of tool results.
  examples:
    fires:
      a code: [{stage: model_output, http_status: 400, error_code: context_length_exceeded, error: refused}]
      in other words: [{stage: model_output, error: "the conversation has 140000 tokens but the model accepts 128000"}]
      Chinese: [{stage: model_output, error: 对话历史太长}]
    quiet:
      Go's context: [{stage: model_output, error: context deadline exceeded}]

- id: request-too-large
  title: the request is larger than the service accepts
  category: content.context_length
  priority: 65
  when:
    any:
      - http_status: 413
      - error: {matches: '(request|payload|entity|body).?(is |was )?too.?(large|big)|请求体.{0,4}(过大|太大|超)'}
      - place: model
        error: {matches: 'token.?limit|too many tokens|(request|payload|body) size.{0,20}exceed|string_above_max_length'}
        not: {error: {matches: 'wait|rate.?limit|throttl|output|completion'}}
  advice: Send less in one request. Waiting will not help, even when this arrives as a 429.
  examples:
    fires:
      bare status: [{stage: model_output, http_status: 413}]
      one request above the whole minute's allowance:
        - {stage: model_output, http_status: 429, error: "Request too large: 41000 against a TPM limit of 30000"}
    quiet:
      throttled by tokens: [{stage: model_output, error: "Too many tokens, please wait a moment"}]

- id: result-too-large-for-context
  title: a result was too large to add to the context
  category: content.context_length
  priority: 64
  symptom: context-update
  when:
    stage: [context_update, context_build]
    error:
      matches:
        - too.(large|big|long)|oversize|overflow|(not|n.t) fit|过大|过长|太大|超长|超[出过].{0,10}(大小|长度|上限|限制)
        - (size|bytes|length|tokens?|chars|characters|\d ?[km]i?b)\b.{0,40}(exceed|limit|over |above|budget|max)
        - (exceed|over |above|limit|max).{0,40}(size|bytes|length|tokens?|chars|characters|\d ?[km]i?b)\b
  advice: Page, trim or summarise large results before they enter the context.
  examples:
    fires:
      size limit: [{stage: context_update, error: entry of 3 MB is over the cap}]
    quiet:
      another fault: [{stage: context_update, error: the store is closed}]

- id: output-cut-off
  title: the reply was cut off at the output limit
  category: content.truncated
  priority: 75
  when:
    error:
      matches:
        - (finish|stop|done).?reason\W{0,6}(is |was )?\W?(\w+\.)?(length|max.?tokens)|LengthFinishReason|IncompleteToolCall|IncompleteOutput|MaxTokensReached
        - (truncated|cut.(off|short)|incomplete|stopped|ended).{0,50}(max.?(\w+.)?tokens|(token|length|output).(limit|cap|budget))
        - (reach|hit|ran (out of|into))\w*.{0,25}(max.?(\w+.)?tokens|(output|completion).(tokens?|limit|length|cap))
        - (max.?(\w+.)?tokens|(output|completion).(token.)?(limit|cap|budget)|length limit).{0,30}(reached|\bhit\b|exhausted|truncat|cut.off)
        - (output|response|reply|completion|generation|answer) (was |is |got )?(truncated|cut.(off|short))|token limit.{0,12} exceeded (before|while)
        - (输出|回复|回答|生成|响应).{0,14}截断|(输出|生成).{0,8}(达到|已达).{0,12}(上限|最大|限制)|达到.{0,6}(最大输出|max_tokens)
    not:
      error: {matches: 'rate.?limit|per.?min|connection'}
  advice: Raise the output limit, allowing for reasoning tokens, or ask for the answer in smaller pieces.
  examples:
    fires:
      by finish reason: [{stage: parse_result, error: "bad JSON; finish_reason='length'"}]
      Chinese: [{stage: model_output, error: 回答在中途被截断}]
    quiet:
      a limit set too high: [{stage: model_output, http_status: 400, error: max_tokens must be at most 8192}]

- id: unpaired-tool-message
  title: a tool call and its result are not paired in the history
  category: content.malformed
  confidence: certain
  priority: 76
  when:
    error:
      matches:
        - (tool|function).?(calls?|use|results?|responses?|outputs?|messages?).{0,70}(must (be followed|follow|be a response|have a corr|come|immediately)|preceed|preced|(no|without( a)?|missing) (\w+ )?(matching|corresponding))
        - role\W{1,4}tool\W.{0,60}(preced|preceed|response to|follow)|tool_use\W.{0,40}without.{0,8}tool_result|expected toolResult
        - no tool (output|call) found|(orphan\w*|dangling|unanswered|unmatched|unpaired) (tool|function)|INVALID_CHAT_HISTORY
        - tool.?(call|use).?ids?\b.{0,50}(not found|not match|no |unique|duplicate|unknown|did not have)|unexpected\W{1,3}tool_use_id
        - number of function (response|call)|function (call|response) turn|tool_calls that do not have  # Google, LangGraph
        - (工具|tool).{0,16}(没有|缺少|未找到|无)对应
  advice: Keep each tool call with its result when trimming or resuming, and record a result even for a failed call.
  examples:
    fires:
      result without its call: [{stage: model_output, http_status: 400, error: tool result 3 has no matching call}]
    quiet:
      a tool that failed: [{stage: tool_execute, error: tool call failed}]

- id: messages-refused
  title: the service refused the shape of the messages
  category: content.malformed
  priority: 64
  when:
    place: [model, agent]
    error:
      matches:
        - \broles?\b.{0,40}(alternate|invalid|not (supported|allowed|valid)|must be|unknown)|(invalid|unknown|unexpected|unsupported) (message )?role|must alternate
        - (first|last|final|system) (message|turn|prompt).{0,30}(must|should|only|cannot)|(consecutive|successive) .{0,20}(messages|turns)|(start|begin|end) with a user
        - (messages?|contents?|content blocks?|parts)\b.{0,40}(non.?empty|(not|cannot) be (empty|null|blank)|is (empty|blank))|at least one message
        - \b(messages|contents|input)(\[\d+\]|\.\d+)|\Wmessages\W, \d|(invalid|malformed|illegal)\W{1,3}(messages?|conversation|chat history)\b
        - (thinking|reasoning).(block|content|item).{0,60}(must|missing|invalid|cannot|without)|thought.?signature|expected\W{1,3}thinking|required\W{1,3}reasoning
        - (parse|deserialize) the JSON body|invalid.?message.?order
        - (messages?|消息|角色|role).{0,10}(非法|不合法|格式|顺序|交替|不能为空|为空)
  advice: Log the messages as sent, and fix the code that builds them. Check roles, order and empty content.
  examples:
    fires:
      order: [{stage: model_output, http_status: 400, error: two consecutive assistant messages are not accepted}]
    quiet:
      a mail tool: [{stage: tool_execute, error: message cannot be empty}]

- id: instructions-dropped
  title: shortening the context dropped the instructions
  category: content.context_lost
  priority: 67
  when:
    all:
      - error: {matches: 'compress|compact|summari[sz]|truncat|trim|prun|压缩|截断|裁剪|摘要'}
      - error:
          matches:
            - (system (prompt|message)|instructions?|constraints?|original (task|goal)).{0,30}(lost|dropped|removed|missing|discarded|gone)
            - (lost|dropped|removed|discarded|evicted).{0,25}(system (prompt|message)|instructions?|constraints?|original (task|goal))
            - (指令|系统提示|约束).{0,8}(丢|被删)|丢.{0,8}(指令|系统提示|约束)
  advice: Pin the system prompt and the task outside whatever is compressed.
  examples:
    fires:
      reported by a check: [{stage: context_build, error: compaction discarded the system prompt}]
    quiet:
      compression itself failed: [{stage: context_build, error: compaction failed}]
