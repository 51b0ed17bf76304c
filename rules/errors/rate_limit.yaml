- id: quota-exhausted
  title: the account is out of credit or allowance
  category: rate_limit.quota
  confidence: certain
  priority: 80
  when:
    any:
      - error_code: insufficient_quota
      - http_status: 402
      - error: {contains: [insufficient balance, 余额不足]}
  advice: Add credit or switch keys. This can arrive as a 429, but backing off will not help.
  examples:
    fires:
      sent as a 429:
        - {stage: model_output, http_status: 429, error_code: insufficient_quota, error: no allowance left}
    quiet:
      ordinary throttling:
        - {stage: model_output, http_status: 429, error: Rate limit reached for requests}
