// The scenario, if the rules know it: its objective, the running score, and what it lets a side do.

import { app, sides } from "../app.js";
import { h } from "../dom.js";
import { modelState } from "./pieces.js";

const stepsOf = ({ label, steps }) => steps.map((step) => ({ label, step }));
const allSteps = () => app.screen.scenario?.actions.flatMap(stepsOf) ?? [];

export const scenarioSteps = (actor) => allSteps().filter(({ step }) => step.actor === actor);
export const scoreOf = (side) => new Map(Object.entries(app.screen.scenario?.scores ?? {})).get(side);

// `control(label, step)` makes the button of a step that is a side's own, and not a fighter's.
export function scenarioCard(control) {
  const { scenario } = app.screen;
  if (!scenario) return null;
  const progress = new Map(Object.entries(scenario.progress));
  const standing = ({ name }) => [scoreOf(name), ...(progress.get(name) ?? [])].filter(Boolean).join(" · ");
  const bySides = allSteps().filter(({ step }) => !modelState(step.actor) && step.verb !== "concedes");
  return h(
    ".card",
    h("p", h("b", `${scenario.name}. `), scenario.objective),
    sides()
      .filter(standing)
      .map((side) => h("p", h("b", `${side.name}: `), standing(side))),
    h("p.quiet", `If the game stopped here: ${scenario.why}`),
    h(
      ".row",
      bySides.map(({ label, step }) => control(`${step.actor}: ${label}`, step)),
    ),
  );
}
