# yaml-language-server: $schema=../../resources/team.schema.json
# Two reviewers of different makes read the uncommitted changes, and nobody can edit. Needs OPENAI_API_KEY or --local.
#   homeswarm team path/to/review.yml -p "Review my changes"
version: 1

read_only: &read_only
  allowed_tools: ['Bash(git diff)', 'Bash(git diff HEAD)', 'Bash(git status)']
  disallowed_tools: [Edit, Write]
  max_cost_usd: 2

swarm:
  name: Second opinion
  main: chair
  instances:
    chair:
      <<: *read_only
      description: Reviews the uncommitted changes of a repository
      connections: [logic, wording]
      prompt: Ask both reviewers. Check each finding against the code, and report only those that hold, worst first.

    logic:
      <<: *read_only
      description: Looks for bugs and missed cases in the changes
      provider: openai
      model: gpt-5-mini
      api_version: responses
      reasoning_effort: medium

    wording:
      <<: *read_only
      description: Looks for typos and unclear names in the changes
      provider: local
      max_turns: 20
