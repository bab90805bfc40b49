// The jobs that `edit_files` must not be tuned on: whoever changes the engine should not read this file.
export const JOBS = [];
