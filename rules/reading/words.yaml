# The words that logs use for stages and statuses. Letter case, spaces and hyphens do not count.
stages:
  user_input: [input, user, user_message, user_query, query, question, 用户输入, 输入, 用户提问, 用户请求]
  intent: [intent_recognition, intent_detection, routing, router, 意图, 意图识别, 意图理解]
  plan: [planning, planner, 规划, 计划, 任务规划, 任务拆解]
  memory: [memory_read, memory_write, recall, 记忆, 记忆检索, 记忆读写]
  context_build: [context, prompt, prompt_build, build_context, context_assembly, compression, 上下文构建, 上下文组装,
    构建上下文, 上下文压缩, 提示词]
  model_output: [llm, llm_call, llm_output, llm_response, llm_request, model, model_call, model_response, chat,
    completion, generation, inference, 模型输出, 模型调用, 模型推理, 大模型调用, 调用模型, llm调用]
  parse_result: [parse, parser, parsing, output_parse, output_parser, parse_output, 解析, 输出解析, 解析输出, 解析结果]
  tool_dispatch: [dispatch, dispatcher, tool_select, tool_selection, validation, 工具分发, 工具调度, 工具选择, 参数校验]
  tool_execute: [tool, tool_call, tool_use, tool_execution, tool_exec, tool_result, tool_run, execute_tool,
    function_call, action, 工具, 工具调用, 工具执行, 调用工具, 执行工具, 函数调用]
  retrieval: [retrieve, retriever, rag, vector_search, 检索, 知识检索, 知识库检索, 召回]
  dependency_call: [dependency, downstream, http, http_call, http_request, api_call, rpc, db_query, 下游调用, 依赖调用,
    接口调用, 外部调用]
  result_parse: [result_parsing, result_parser, tool_result_parse, 结果解析, 工具结果解析, 返回解析]
  context_update: [update_context, backfill, context_backfill, 上下文更新, 上下文回填, 结果回填, 更新上下文]
  reflection: [reflect, self_reflection, critique, 反思, 自我反思]
  handoff: [hand_off, handover, delegate, delegation, 交接, 移交]
  human_review: [human, human_in_the_loop, escalation, escalate, 人工审核, 人工介入, 转人工, 人工]
  evaluation: [eval, evaluate, evaluator, judge, guardrail, 评估, 评测, 质检]
  final_output: [output, answer, final, final_answer, final_response, response, reply, 最终输出, 最终回复, 最终答案, 输出, 回复]
  agent: [chain, workflow, run, 智能体]

statuses:
  ok: [success, succeeded, successful, done, completed, complete, finished, passed, pass, "true", 成功, 完成, 已完成, 正常, 通过]
  error: [err, fail, failed, failure, exception, fatal, timeout, timed_out, "false", 失败, 错误, 异常, 出错, 超时]
  skipped: [skip, ignored, 跳过, 已跳过]
  started: [start, begin, running, pending, in_progress, 开始, 已开始, 进行中, 运行中, 执行中]
  cancelled: [canceled, aborted, interrupted, paused, 取消, 已取消, 中断, 暂停, 已暂停]
