// A Node hook's end of the connection to Evenly. channel.py describes the messages.
const { readFileSync } = require("node:fs");
const net = require("node:net");
const readline = require("node:readline");

exports.connect = (addressFile) => {
  const { port, key } = JSON.parse(readFileSync(addressFile, "utf8"));
  const socket = net.connect({ host: "127.0.0.1", port, noDelay: true });
  const reader = readline.createInterface({ input: socket });
  const lines = reader[Symbol.asyncIterator]();
  socket.on("error", () => {}); // If Evenly is gone, `receive` says so.
  socket.write(`${key}\n`);
  socket.unref(); // The connection keeps the runner alive only while it waits for a batch.

  return {
    // The promise resolves when the message has left this process.
    send: (event, fields) =>
      new Promise((sent) => socket.write(`${JSON.stringify({ event, ...fields })}\n`, sent)),

    async receive() {
      socket.ref();
      const { value, done } = await lines.next();
      socket.unref();
      if (done) throw new Error("Evenly has stopped, so no more tests can be run.");
      return JSON.parse(value);
    },

    // A runner that stops early may still be waiting for a batch, and must be free to exit.
    unref: () => socket.unref(),
  };
};
