include: [rules.yaml]

rules:
  - {id: read-timeout, advice: Page the platform team.}
disable: [no-backoff]

masks:
  - {id: ticket-number, pattern: '(?i)ticket (\d{4,})', keep: [0, 1]}
  - {id: address, pattern: '收货地址[:：] ?([^，。"\\\n]+)', keep: [3, 0]}

stages:
  model_output: [ask_llm]
statuses:
  error: [broken]
