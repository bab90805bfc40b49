const MIB = 2 ** 20;

/** Every stated limit on input. docs/limits.md explains each one. */
export const LIMITS = {
  requestBytes: 32 * MIB,
  inputBytes: 64 * MIB,
  inputFiles: 10_000,
  references: 1000,
  schemaBytes: 64 * 1024,
  scratchKeyLength: 256,
  unfinishedTasks: 20_000,
  /** What one tool result may put into the caller's context. */
  resultCharacters: 8000,
} as const;
