// Questions like those of answer-cases.mjs, which a model wrote without seeing the engine. Never tune on them.
export const UNSEEN = [];
