/**
 * Whether `process.execPath` can run a script. Claude Desktop runs an extension in a helper process of its own, whose
 * program would only start Claude again.
 */
export const hasOwnNode = (process as { type?: string }).type !== 'utility';
