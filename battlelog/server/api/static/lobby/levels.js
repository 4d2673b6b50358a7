// How much of a game is recorded: each level's name, and what it costs and gives.

export const LEVELS = {
  result: ["The result", "2 taps a game. Who won, and nothing else."],
  casualties: ["Casualties", "About 3 taps a casualty. Adds injuries, XP and a battle report."],
  attacks: ["Attacks", "About 90 taps a round. Adds the dice of attacks and tests, checked by the rules."],
  "every roll": ["Everything", "About 110 taps a round. Adds moves and turn order, checked too."],
};
