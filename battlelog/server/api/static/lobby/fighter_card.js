// A fighter's statline and kit.

import { h } from "../dom.js";

export const figure = (key, value, rolledAgainst) =>
  value === null ? "–" : `${value}${rolledAgainst.includes(key) && typeof value === "number" ? "+" : ""}`;

export function statline({ profile = {} }, rolledAgainst) {
  const cell = ([key, value]) => h("span", h("small", key), figure(key, value, rolledAgainst));
  return h("span.figures", Object.entries(profile).map(cell));
}

export const gearOf = ({ gear = [] }) =>
  gear.filter(({ traits = [] }) => !traits.includes("unlisted")).map(({ name }) => name);

export function kitOf(model) {
  const weapon = ({ name, profiles = [] }) =>
    profiles.length > 1 ? `${name} (${profiles.map((mode) => mode.name || "standard").join(", ")})` : name;
  return [...(model.weapons ?? []).map(weapon), ...gearOf(model), ...(model.skills ?? [])].join(", ");
}
