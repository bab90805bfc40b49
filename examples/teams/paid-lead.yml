# yaml-language-server: $schema=../../resources/team.schema.json
# Claude plans and edits. The reading and the test logs, which take most tokens, stay on your own models.
#   TEST_COMMAND="cargo test" homeswarm team path/to/paid-lead.yml
version: 1
swarm:
  name: Paid lead, local helpers
  main: lead
  instances:
    lead:
      description: Builds a feature or fixes a bug, and has the result tested
      model: opus
      connections: [scout, tester]
      allowed_tools: [Read, Edit, Write]
      max_cost_usd: 5
      prompt: |
        Your helpers cost nothing but are less able than you. Give each one narrow question at a time.
        Ask the scout where things are before you open files, and have the tester run the tests after each change.

    scout:
      description: Finds where something is in the code, and quotes it with path and line
      provider: local
      prompt: Answer with paths, line numbers and exact quotes. If you find nothing, say so.

    tester:
      description: Runs the tests and reports only what failed
      provider: local
      allowed_tools: ['Bash(${TEST_COMMAND:=npm test}:*)']
      prompt: Run `${TEST_COMMAND:=npm test}`. Give the name and the error of each test that fails, or say that all pass.
