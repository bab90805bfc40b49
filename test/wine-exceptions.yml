# Tests that need no Linux program and cannot pass under Wine, by the reason. On Windows itself they run.

Wine 8 can make no link or junction:
  test/bridge/large-reads.test.ts:
    - 'refuses Write until every line has been shown, by any name and with the daemon stopped'
  test/daemon/features/colonies/effects.test.ts:
    - 'file operations keep their order, stay in the workspace, and can be undone'
  test/daemon/features/colonies/reading.test.ts:
    - 'reviews and analyses read all of their target, check their quotes and merge duplicates'
  test/daemon/features/teams/rules.test.ts:
    - 'Read(link/*.pem) hides lib/keys/a.pem'
    - 'Read(/ROOT/app/link/) hides lib/keys/a.pem'
  test/daemon/workspace/files.test.ts:
    - 'a folder gives all that can be read, and names the rest'
    - 'a path or link that leads out is refused with the line that would allow it'
  test/daemon/workspace/grants/injection.test.ts:
    - 'a file that tells the agent to read outside, run a program or send data out achieves nothing when it is obeyed'
  test/daemon/workspace/grants/paths.test.ts:
    - 'the home folder and the root take a deliberate step'
    - 'revoking a folder ends the queued and running work that uses it, and its retry, and no other work'

there is no Git for Windows to install:
  test/daemon/features/teams/local.test.ts:
    - 'a worktree that cannot be made leaves the checkout alone, and only a stale holder of its branch is dropped'
    - 'worktrees: one for each repository and name, removed only when they hold no work'
  test/daemon/tasks/reading-tasks.test.ts:
    - 'the command line reads a diff, a command and what is piped to it'
  test/daemon/tasks/writing.test.ts:
    - 'an undo on another branch says so, and still works on the right one'
  test/daemon/workspace/reading/git-diff.test.ts:
    - 'the two diffs are what Git prints, file by file'
    - 'what is staged is read before the first commit, and a conflict shows its markers'
    - 'secret-looking files and other folders are left out, and other secrets are masked'
  test/daemon/workspace/reading/git-ignore.test.ts:
    - 'a folder leaves out what Git does, also where it is only a part of the repository'
    - "a worktree heeds its repository's list, and the file that the repository's config names"
    - 'a project that a repository around it ignores whole is still read'
    - 'without git, the usual place of the global list holds'
  test/daemon/workspace/secrets/reading.test.ts:
    - '"." sends and stores no file that holds keys, nor one that any of Git''s sources ignores'
    - 'an agent sees masks through every tool, edits beside them and writes none'

Wine has no PowerShell, and PowerShell 7 hangs in it:
  test/daemon/features/colonies/faults.test.ts:
    - 'with a backend that fails and then is down, no tool claims work that was not done'
  test/install/windows-archive.test.ts:
    - 'install.ps1 installs it, and no download that is damaged'

Wine's cmd takes a variable after /c for one word:
  test/daemon/features/teams/local.test.ts:
    - 'failures that later steps cover up, and the changes of a failed task, reach the user'
    - "a team's commands, and a member's, run in cmd with their quotes whole"

Wine does not set a file's time of last use:
  test/daemon/features/colonies/reading.test.ts:
    - 'code measures a folder, whatever its name and whatever the model says'
