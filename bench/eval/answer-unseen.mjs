// Questions like those of answer-tuned-wide.mjs, which a model wrote without seeing the engine. Never tune on them.
export const UNSEEN = [];
