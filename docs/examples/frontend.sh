#!/usr/bin/env bash
# A playable Minoline frontend that knows no rule of the game. See ../protocol.md.
# Usage: frontend.sh [RULES]
#
# Keys go to the engine, and its messages go to one jq, which draws them. The engine keeps the
# time, so nothing here polls.
set -u

# shellcheck disable=SC2016 # The variables are jq's.
draw='
# RFC 7396: objects merge, null deletes, and anything else, lists too, replaces.
def merge($patch):
  if $patch | type != "object" then $patch
  else reduce ($patch | keys[]) as $key (. // {};
    if $patch[$key] == null then del(.[$key]) else .[$key] |= merge($patch[$key]) end)
  end;

# A letter becomes two spaces with its ANSI background colour.
def cell:
  {I: 46, O: 43, T: 45, S: 42, Z: 41, J: 44, L: 47, G: 100}[.] as $colour
  | if $colour then "\u001b[\($colour)m  \u001b[m" else "  " end;

# The state gives only the letter of the next piece.
def preview:
  {I: ["....", "IIII"], O: ["OO", "OO"], T: [".T.", "TTT"], S: [".SS", "SS."],
   Z: ["ZZ.", ".ZZ"], J: ["J..", "JJJ"], L: ["..L", "LLL"]}[.][] | split("") | map(cell) | add;

# A row is its locked cells, with the falling piece drawn over them.
def row($y):
  .piece as $piece
  | (if $y < .height then "|" else " " end) as $wall
  | (.board["\($y)"] // "." * .width) | split("")
  | reduce ($piece.cells[]? | select(.[1] == $y)) as [$x] (.; .[$x] = $piece.type)
  | $wall + (map(cell) | add) + $wall;

def panel:
  "", "", "Next", (.next[0] // empty | preview), "", "Score \(.score)", "Lines \(.lines)", "",
  (if .status == "over" then "GAME OVER" else "" end), "",
  "z x, Left Right  move", "Space, Up        turn", "m, Down          down a row",
  (select(any(.actions[]; . == "hard_drop")) | "Enter            drop"), "q                quit";

# The panel stands beside the field. A new piece can reach two rows above the field.
def frame:
  [[range(.height + 1; -1; -1) as $y | row($y)] + ["+" + "--" * .width + "+"], [panel]]
  | transpose | map(join("  ")) | "\u001b[H" + join("\u001b[K\n") + "\u001b[J";

# Each message first updates the state, and then the state is drawn.
foreach inputs as $message (null;
  if $message.type == "snapshot" then $message.state else merge($message.patch // {}) end;
  if .status then frame, ($message.events[]? | select(.type == "bell") | "\u0007")
  # Only a refused new_game matters. A later error is a key that does not apply to this game.
  elif $message.type == "error" then $message.message | halt_error(1)
  else empty end)'

fail() {
  echo "frontend.sh: $1" >&2
  exit 1
}

for program in minoline jq; do
  command -v "$program" >/dev/null || fail "$program is not on PATH"
done
terminal=$(stty -g 2>/dev/null) || fail "stdin is not a terminal"

finish() {
  trap '' INT TERM HUP USR1
  exec 3>&- # The engine exits when its stdin ends, and jq follows it.
  wait      # Let the last frame land before the prompt does.
  stty "$terminal"
  printf '\e[m\e[?25h\n'
}
trap finish EXIT
trap 'exit 130' INT
trap 'exit 1' TERM HUP USR1 PIPE
stty -echo -icanon
printf '\e[?25l'

# What we write to descriptor 3 goes to the engine. If the engine or jq stops first, USR1 ends
# our wait for a key.
exec 3> >(minoline engine | { jq --null-input --unbuffered --join-output "$draw"; kill -USR1 $$; })
jq -nc --arg rules "${1:-gerbtris}" '{type: "new_game", rules: $rules, clock: "realtime"}' >&3

while IFS= read -rsn1 key; do
  # An arrow is Escape and two more characters. The timeout is for Escape alone.
  if [[ $key == $'\e' ]]; then read -rsn2 -t 0.05 key || continue; fi
  # `[[O]D` matches both forms of the left arrow, `[D` and `OD`.
  case $key in
    z | [[O]D) action=left ;;
    x | [[O]C) action=right ;;
    ' ' | [[O]A) action=rotate_cw ;;
    m | [[O]B) action=soft_drop ;;
    '') action=hard_drop ;; # This is Enter. The engine refuses it where `actions` lacks it.
    q) exit 0 ;;
    *) continue ;;
  esac
  printf '{"type":"input","action":"%s"}\n' "$action" >&3
done
