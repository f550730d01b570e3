#!/usr/bin/env node
// Watches one Minoline game to its end, and prints the result. See ../protocol.md.
// Usage: node spectator.mjs SOCKET
import { connect } from "node:net";
import { createInterface } from "node:readline";

const SPAWN_ROWS = 2; // A new piece can reach this far above the field.

// RFC 7396: objects merge, null deletes, and anything else, lists too, replaces.
function mergePatch(target, patch) {
  if (typeof patch !== "object" || Array.isArray(patch)) return patch;
  const merged = { ...target };
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) delete merged[key];
    else merged[key] = mergePatch(merged[key], value);
  }
  return merged;
}

// Other people choose the names, and a terminal would obey a control character in one.
const printable = (text) => text.replace(/[\p{Cc}\p{Bidi_Control}]/gu, "?");

function draw({ player, rules, status, score, lines, width, height, board, piece }) {
  const frame = [`${player}: ${rules}, ${status}`];
  for (let y = height + SPAWN_ROWS - 1; y >= 0; y--) {
    const row = [...(board[y] ?? ".".repeat(width))];
    for (const [x, cellY] of piece?.cells ?? []) {
      if (cellY === y) row[x] = piece.type;
    }
    const cells = row.join(" ");
    frame.push(y < height ? `|${cells}|` : ` ${cells.replaceAll(".", " ")}`);
  }
  frame.push(`score ${score}, lines ${lines}`);
  const text = frame.map(printable);
  // Drawing over the last frame does not flicker, as clearing the screen would.
  if (process.stdout.isTTY) console.log(`\x1b[H${text.join("\x1b[K\n")}\x1b[J`);
  else console.log(`${text.join("\n")}\n`);
}

function fail(message) {
  console.error(printable(message));
  process.exit(1);
}

const path = process.argv[2];
if (path === undefined) fail("Usage: node spectator.mjs SOCKET");

const socket = connect({ path });
const send = (command) => socket.write(`${JSON.stringify(command)}\n`);
const findGame = () => send({ type: "list", notify: true });
let connected = false;
let game; // The number of the game that we watch.
let state;
let ending = "The engine has gone";

function finish(why) {
  ending = why;
  socket.destroy();
}

function watchOneOf(games) {
  // A game with no owner is an empty seat, or one whose player has dropped out.
  game = games.find((entry) => "owner" in entry && entry.status !== "over")?.game;
  if (game === undefined) console.error("Waiting for a game...");
  else send({ type: "watch", game });
}

function show(newState) {
  state = newState;
  draw(state);
  if (state.status === "over") finish(`Game over (${state.outcome})`);
}

function handle(message) {
  const isSearching = game === undefined;
  // A match also sends the opponent's game, which we do not draw.
  const isOurGame = message.game === game;

  switch (message.type) {
    case "hello":
      findGame();
      break;
    case "games_changed":
      if (isSearching) findGame();
      break;
    case "games":
      if (isSearching) watchOneOf(message.games);
      break;
    case "snapshot":
      // A snapshot can come at any time: it stands in for the deltas that a slow reader missed.
      if (isOurGame) show(message.state);
      break;
    case "delta":
      if (isOurGame) show(mergePatch(state, message.patch));
      break;
    case "closed":
      if (isOurGame) finish("The game was closed");
      break;
    case "error":
      if (message.code !== "no_game") fail(message.message);
      // The game was closed between our `list` and our `watch`.
      game = undefined;
      findGame();
      break;
  }
}

socket.on("connect", () => {
  connected = true;
});
socket.on("close", () => {
  console.log(printable(state ? `${ending}: score ${state.score}, lines ${state.lines}` : ending));
});
createInterface({ input: socket })
  .on("line", (line) => {
    // An engine that is killed can leave half a line, which comes once the socket has ended.
    if (socket.readable) handle(JSON.parse(line));
  })
  .on("error", ({ code }) => {
    if (!connected) fail(`Cannot reach an engine at ${path} (${code}). Is one running?`);
  });
// A reader such as `head` may leave before the game ends.
process.stdout.on("error", () => process.exit(0));
