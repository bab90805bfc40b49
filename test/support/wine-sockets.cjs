// Wine 8 lacks TCP's keep-alive time, and fails a connection that asks for one, as `fetch` does.
process.getBuiltinModule('node:net').Socket.prototype.setKeepAlive = function () {
  return this;
};
