# The quick-reference table: `failchain rules list --symptoms`. A rule joins a row with `symptom: ID`.
symptoms:
  - id: wrong-tool
    symptom: The model chose the wrong tool
    causes: unclear tool descriptions, too many tools, weak instructions
    look: the tool list and the prompt
  - id: unknown-parameter
    symptom: The model used a parameter that does not exist
    causes: the schema goes against the names that models expect
    look: parameter names and descriptions
  - id: unreadable-json
    symptom: The parser could not read the JSON
    causes: a Markdown fence or stray text around it
    look: the parser, and the model's raw output
  - id: refused-arguments
    symptom: The dispatcher refused the arguments
    causes: types that do not quite fit the schema
    look: the validator; add coercion
  - id: tool-raised
    symptom: The tool raised
    causes: a bug in it, an error downstream, or unexpected data
    look: the tool's own log and the calls behind it
  - id: unreadable-result
    symptom: The result could not be parsed
    causes: its shape is not what the parser expects
    look: the tool's raw result
  - id: context-update
    symptom: The context could not be updated
    causes: the result is too large, or fields clash
    look: context size and how fields are joined
