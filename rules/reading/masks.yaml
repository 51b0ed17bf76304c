# What is hidden before a log is stored, in this order. docs/privacy.md says how to add your own.
masks:
  - id: private-key
    pattern: '-----BEGIN [A-Z ]*PRIVATE KEY-----((?:[A-Za-z0-9+/=\s]|\\+[nr])+)'

  - id: url-password
    pattern: '://[^/\s:@"''\\]*:([^/\s"''\\]+)@'

  - id: url-secret
    pattern: '(?i)[?&;](?:[\w-]*(?:token|secret|password|passwd|signature|credential|api[_-]?key|access[_-]?key(?:id)?)|key|pwd|sig|sign|auth|session_?id)=([^&\s"''\\#<>)]+)'

  - id: webhook-url
    # Slack, Discord, Feishu, Teams and Telegram, by path: errors often name the host apart. url-secret has the rest.
    pattern: '(?:hooks\.slack\.com\\*/(?:workflows|triggers)|\\*/services\\*/T[A-Z0-9]+\\*/B[A-Z0-9]+|\\*/api(?:\\*/v\d+)?\\*/webhooks\\*/\d+|\\*/open-apis\\*/bot(?:\\*/v\d)?\\*/hook|\\*/IncomingWebhook)\\*/([\w-]+(?:\\*/[\w-]+)*)|\\*/bot\d+:([\w-]{30,})'

  - id: bearer-token
    # A token has a digit or is long. "Bearer authentication failed" has neither.
    pattern: '(?i:bearer) +([\w.~+/-]{3,}\d[\w.~+/=-]*|\d[\w.~+/=-]{3,}|[\w.~+/=-]{16,})'

  - id: quoted-secret
    pattern: '(?i)(?:password|passwd|secret|secret[_-]?(?:access[_-]?)?key|api[_-]?key|access[_-]?key|private[_-]?key|subscription[_-]?key|token|authorization|cookie|\bpwd|密码)\\*["'']?\s?[:=：]\s?(?:\\*"([^"\\\n]+)|\\*''([^''\\\n]+))'

  - id: secret-header
    pattern: '(?i)authorization: ?(?:basic|bearer|digest|token|apikey) ([\w.~+/=-]{8,})|cookie: ?([\w.-]+=[^\n"''\\]+)|(?:api-key|subscription-key|-token): ?([\w.~+/=-]{16,})'

  - id: secret-header-pair
    # How HTTP libraries print their headers: ('x-api-key', '...').
    pattern: '(?i)[\[(](?:\s|\\+[nt])*b?\\*["''](?:[\w-]*-)?(?:authorization|api-key|x-apikey|cookie|subscription-key|(?:auth|api|access|private|security|session|csrf)-token|client-secret)\\*["''],(?:\s|\\+[nt])*b?\\*["'']([^"''\\\n]+)(?:\\+[^\n,][^"''\\\n]*)*?\\*["''](?:\s|\\+[nt])*[\])]'

  - id: named-secret
    # {"name": "DB_PASSWORD", "value": "..."}
    pattern: '(?i)(?:name|key)\\*["'']: ?\\*["''][\w.-]*(?:password|passwd|secret|(?:secret|api|access|private|subscription)[_-]?key|token|authorization|cookie)\\*["''],(?:\s|\\+[nt])*(?:\\*["'']\w+\\*["'']: ?[^,{}\[\]\n]*,(?:\s|\\+[nt])*)*\\*["''](?:parameter)?value\\*["'']: ?(?:\{(?:\s|\\+[nt])*\\*["'']stringValue\\*["'']: ?)?(?:\\*"([^"\\\n]+)|\\*''([^''\\\n]+)|(\d+))'

  - id: named-secret-value-first
    pattern: '(?i)value\\*["'']: ?(?:\\*"([^"\\\n]+)|\\*''([^''\\\n]+))(?:\\+[^\n,{}][^"''\\\n]*)*\\*["''],(?:\s|\\+[nt])*(?:\\*["'']\w+\\*["'']: ?[^,{}\[\]\n]*,(?:\s|\\+[nt])*)*\\*["''](?:name|key)\\*["'']: ?\\*["''][\w.-]*(?:password|passwd|secret|(?:secret|api|access|private|subscription)[_-]?key|token|authorization|cookie)\\*["'']'

  - id: named-secret-yaml
    pattern: '(?i)name: [\w.-]*(?:password|passwd|secret|(?:secret|api|access|private|subscription)[_-]?key|token|authorization|cookie)(?:\s|\\+n)+value: (?:\\*["''])?([^\s"''\\]+)'

  - id: secret-option
    # The empty group hides nothing, so that "--password is required" still says why.
    pattern: '(?i)--(?:[a-z]+-)*(?:password|passwd|pass|passphrase|secret|token|(?:secret|api|access)[_-]?key)(?: (?:is|was|must|requires|required|needs|option|flag|argument|and|or|to|not|cannot|expects|expected|missing|invalid|expired)()(?:[\s"'',.]|$)|[ =](?:\\*"([^"\\\n,:\]}][^"\\\n]*)\\*"|\\*''([^''\\\n,:\]}][^''\\\n]*)\\*'')|(?:=| +)([^\s"''\\-][^\s"''\\]*)|\\*["''],(?:\s|\\+[nt])*\\*["'']([^\n"''\\-][^\n"''\\]*)(?:\\+[^"''\\]|\\*["''][^:]))'

  - id: user-option
    # curl -u user:password
    pattern: '(?:curl\b(?:[^\n|;]|[\\,]\n)*?[\s"'']-[a-zA-Z]*[uU]|--(?:proxy-)?user)(?:=|(?: +|\\*["''],(?:\s|\\+[nt])*\\*["'']))?(?:\\*"[^\s:"''\\]*:([^"\\\n]+)|\\*''[^\s:"''\\]*:([^''\\\n]+)|[^\s:"''\\]*:([^\s"''\\]+))'

  - id: password-short-option
    # -p is a port to most other commands.
    pattern: '(?:(?:mysql\w*|mariadb)\b[^\n|;&]*? -p|(?:sshpass|docker(?: |\\*["''],(?:\s|\\+[nt])*\\*["''])login\b(?:[^\n|;&]|[\\,]\n)*?)(?: +|\\*["''],(?:\s|\\+[nt])*\\*["''])-p(?: +|\\*["''],(?:\s|\\+[nt])*\\*["'']))(?:\\*"([^"\\\n,:\]}][^"\\\n]*)\\*"|\\*''([^''\\\n,:\]}][^''\\\n]*)\\*''|([^\s"''\\-][^\s"''\\]*))'

  - id: bare-secret
    # After a colon only a value with a digit counts, so that "Invalid token: expired" still says why.
    pattern: '(?i)(?:password|passwd|secret|secret[_-]?(?:access[_-]?)?key|api[_-]?key|access[_-]?key|token|authorization|\bpwd|密码)(?:=([\w.~+/=@!#$%^-]{4,})|(?:: ?|：|是|为)([\w.~+/=@!#$%^-]{3,}\d[\w.~+/=@!#$%^-]*|[\w.~+/=@!#$%^-]*\d[\w.~+/=@!#$%^-]{3,}|[\w+/=-]{24,}))'

  - id: api-key
    pattern: '(?:\b|\\[nt])((?:sk|pk|rk)[-_](?:[\w-]{16,}|[\w-]{7,}\d[\w-]*)|(?:gh[pousr]|github_pat|hf|gsk|lsv2)_\w{16,}|xox[abprs]-[\w-]{10,}|(?:xai|glpat|pplx|tvly)-[\w-]{16,}|(?:AKIA|ASIA|LTAI)[A-Za-z0-9]{12,}|AIza[\w-]{30,}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)'
    keep: [3, 4]

  - id: mail-address
    pattern: '(?:\\[nt]|\\u[0-9a-f]{4})?([\w.+-]+)(?:@|%40)[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)*\.[A-Za-z]{2,}'
    keep: [1, 0]

  - id: chinese-mail-address
    # Nothing shows where a Chinese name begins, so this takes the longest that is usual.
    pattern: '(\p{Han}{1,4})@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)*\.[A-Za-z]{2,}'

  - id: order-number
    pattern: '(?:\b|_|\\[nt])ORD[_-]([A-Za-z0-9][\w-]{3,})'
    keep: [0, 4]

  - id: chinese-id-number
    pattern: '[1-9]\d{5}(?:19|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d{4}[\dXx]'
    number: true
    keep: [3, 4]

  - id: card-number
    pattern: '[2-6]\d{14,18}|[2-6]\d{3}(?:[ -]\d{4}){3}|3\d{3}[ -]\d{6}[ -]\d{5}'
    number: true
    luhn: true
    keep: [4, 4]

  - id: unionpay-card-number
    # Some of these carry no check digit.
    pattern: '62\d{14,17}|62\d\d(?: \d{4}){3}(?: \d{3})?'
    number: true
    keep: [4, 4]

  - id: mobile-number
    pattern: '(?:\+?86)?1[3-9]\d{9}|1[3-9]\d[ -]\d{4}[ -]\d{4}|１[３-９][０-９]{9}'
    number: true
    keep: [3, 4]

  - id: phone-number
    pattern: '\+[1-9]\d{0,2}[ .-]?(?:\(\d{1,4}\)[ .-]?)?\d{2,4}(?:[ .-]?\d{2,4}){1,2}[ .-]?\d{3,4}|\(\d{3}\) ?\d{3}[ .-]\d{4}|[2-9]\d\d[.-]\d{3}[.-]\d{4}|0\d{2,3}-\d{7,8}'
    number: true
    keep: [3, 4]
