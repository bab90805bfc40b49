// Counting questions that a model wrote without seeing the engine. Never tune on them.
export const UNSEEN = {};
