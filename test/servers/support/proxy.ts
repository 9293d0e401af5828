/** A network that can be told to fail, between a client and a server on loopback. */
import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { onTestFinished } from "vitest";

export async function proxyTo(serverUrl: string) {
  const url = new URL(serverUrl);
  const target = { host: url.hostname, port: Number(url.port) };
  const sockets = new Set<Socket>();
  let doomed: RegExp | undefined;
  let isBlackHole = false;
  let repliesLost = 0;

  const proxy = createServer({ noDelay: true }, (client) => {
    const server = connect({ ...target, noDelay: true });
    const cut = () => {
      for (const socket of [client, server]) sockets.delete(socket.destroy());
    };
    let isDoomed = false;
    for (const socket of [client, server]) sockets.add(socket.on("error", cut).on("close", cut));
    client.on("data", (bytes) => {
      if (doomed?.test(bytes.toString("latin1"))) [isDoomed, doomed] = [true, undefined];
      if (!isBlackHole) server.write(bytes);
    });
    server.on("data", (bytes) => {
      if (!isDoomed) {
        if (!isBlackHole) client.write(bytes);
        return;
      }
      repliesLost++;
      cut();
    });
  }).listen(0, "127.0.0.1");
  await once(proxy, "listening");
  url.host = `127.0.0.1:${(proxy.address() as AddressInfo).port}`;

  const cutAll = () => sockets.forEach((socket) => socket.destroy());
  const close = () => {
    proxy.close(() => undefined);
    cutAll();
  };
  onTestFinished(close);
  return {
    url: url.href,
    /** The next request that matches reaches the server, and its connection is cut as the reply comes. */
    loseReplyTo: (pattern: RegExp) => void (doomed = pattern),
    get repliesLost() {
      return repliesLost;
    },
    /** Connections stay open, and nothing gets through. */
    blackHole: () => void (isBlackHole = true),
    heal() {
      isBlackHole = false;
      cutAll();
    },
    close,
  };
}
