// The page's line to the server.

import { run } from "dom.js";

const socket = new WebSocket(`ws://${location.host}${location.pathname}socket?screen=${run.id}`);

export function listen(receive, lost) {
  socket.onmessage = (message) => {
    const news = JSON.parse(message.data);
    if (!news.reload) return receive(news);
    socket.onclose = null;
    location.reload();
  };
  socket.onclose = lost;
}

export function send(command, details) {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ command, ...details }));
}
