# yaml-language-server: $schema=../../resources/team.schema.json
# Runs on your own models alone, and needs no `claude`. From a Git repository:
#   homeswarm team path/to/all-local.yml -p "In README.md, replace 'colour' with 'color'"
version: 1
swarm:
  name: Local editors
  main: lead
  instances:
    lead:
      description: Has small, well-defined edits made on a branch of their own
      provider: local
      worktree: true
      connections: [editor]
      disallowed_tools: [Read, Glob, Grep]
      prompt: You cannot edit files. Pass the whole task to the editor, word for word, and report its answer.

    editor:
      description: Edits files. Tell it the file, the old text and the new text.
      provider: local
      worktree: true
      allowed_tools: [Edit, Write]
      prompt: Make the edit that you are asked for, and no other.
