const MIB = 2 ** 20;

/** The limits that several parts share. docs/limits.md is generated from the tags here and on other constants. */
export const LIMITS = {
  /** @limit {bytes} One request, with its inline text */
  requestBytes: 32 * MIB,
  /** @limit JSON values in one request */
  requestValues: 500_000,
  /** @limit {levels} Nesting in one request */
  requestDepth: 200,
  /** @limit {bytes} A document, one line, or all the files of one prompt or one edit */
  fileBytes: 64 * MIB,
  /**
   * A list of more would take one allocation so large that V8 ends the whole process, even from a worker.
   * @limit {lines} A document, or a file that goes into one prompt
   */
  fileLines: 4_000_000,
  /** @limit {bytes} The text of an Office file, or one page of a PDF, once unpacked */
  unpackedBytes: 256 * MIB,
  /** @limit XML elements in one paragraph, row or slide of an Office file */
  heldXmlElements: 500_000,
  /** @limit Cells of a workbook, counting empty ones within a row */
  workbookCells: 5_000_000,
  /** @limit {bytes} A text file, once unpacked */
  streamedBytes: 2048 * MIB,
  /** @limit {lines} A text file */
  streamedLines: 50_000_000,
  /** @limit {bytes} A diff, standard input, or the end of a command's output that is read */
  printedBytes: 16 * MIB,
  /** @limit {bytes} An image */
  imageBytes: 20 * MIB,
  /** @limit {bytes} What one task reads whole, as under a `schema` */
  inputBytes: 256 * MIB,
  /** @limit {bytes} What one `ask_files` call searches */
  searchedBytes: 2048 * MIB,
  /** @limit Groups or different values in one count */
  countedValues: 500_000,
  /** @limit {characters} Their text, or that of one list */
  countedCharacters: 32_000_000,
  /** @limit Values for a median */
  medianValues: 10_000_000,
  /** @limit Records in one list */
  listedRecords: 100_000,
  /** @limit Files in one `ask_files` call */
  inputFiles: 200_000,
  /** @limit {bytes} How much of a file is outlined. A larger file is searched without the index */
  indexedFileBytes: 2 * MIB,
  /** @limit {bytes} The search index on disk */
  searchIndexBytes: 256 * MIB,
  /** @limit Files in one `delegate_task` or `compact_context` call */
  promptFiles: 10_000,
  /** @limit Files in one `edit_files` call */
  editedFiles: 1000,
  /** @limit {bytes} A file to edit */
  editedFileBytes: 2 * MIB,
  /** @limit Entries of `files` */
  references: 1000,
  /** @limit {characters} A path or glob */
  pathLength: 1024,
  /** @limit {bytes} A `schema` */
  schemaBytes: 64 * 1024,
  /** @limit {characters} A scratch key */
  scratchKeyLength: 256,
  /** @limit Hosts */
  hosts: 1000,
  /** @limit Unfinished tasks */
  unfinishedTasks: 20_000,
  /** @limit {characters} One tool result. The rest is saved */
  resultCharacters: 8000,
} as const;
