// Counting questions on other files, which a model wrote without seeing the engine. Never tune on them.
export const UNSEEN = {};
