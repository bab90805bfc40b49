const MIB = 2 ** 20;

/** Every stated limit on input. docs/limits.md explains each one. */
export const LIMITS = {
  requestBytes: 32 * MIB,
  requestValues: 500_000,
  requestDepth: 200,
  /** A document, one line, or text that is held whole. */
  fileBytes: 64 * MIB,
  /** A list of more would take one allocation so large that V8 ends the whole process, even from a worker. */
  fileLines: 4_000_000,
  /** What an Office file's text, or one page of a PDF, takes once it is unpacked. */
  unpackedBytes: 256 * MIB,
  /** In one part of an Office file. Paragraphs and rows count one at a time, as they stream past. */
  heldXmlElements: 500_000,
  workbookCells: 5_000_000,
  /** A text file, which is read as a stream. Counted after unpacking. */
  streamedBytes: 2048 * MIB,
  streamedLines: 50_000_000,
  /** A diff, a command's output or standard input, which is stored with its task. */
  printedBytes: 16 * MIB,
  imageBytes: 20 * MIB,
  /** What one task reads whole. */
  inputBytes: 256 * MIB,
  /** What `ask_files` searches for the best-matching parts. */
  searchedBytes: 2048 * MIB,
  /** The groups or distinct values of one count. */
  countedValues: 500_000,
  /** Their text, or that of the records of one list. */
  countedCharacters: 32_000_000,
  medianValues: 10_000_000,
  listedRecords: 100_000,
  inputFiles: 200_000,
  /** A larger file is searched as a stream, and outlined only this far. */
  indexedFileBytes: 2 * MIB,
  searchIndexBytes: 256 * MIB,
  editedFiles: 1000,
  editedFileBytes: 2 * MIB,
  references: 1000,
  pathLength: 1024,
  schemaBytes: 64 * 1024,
  scratchKeyLength: 256,
  hosts: 1000,
  unfinishedTasks: 20_000,
  /** What one tool result may put into the caller's context. */
  resultCharacters: 8000,
} as const;
