// The jobs that `edit_files` must not be tuned on: whoever changes the engine should not read this file.
// They have the form of edit-tuned.mjs and use other files. The instructions and expected changes are model-written.
export const JOBS = [];
