// How the noise's values are named and explained on the page.

import { titled } from "./fields.js";

const HELP: Record<string, string> = {
  f1: "The distance to the nearest point.",
  f2: "The distance to the second nearest point.",
  f3: "The distance to the third nearest point.",
  f4: "The distance to the fourth nearest point.",
  "f2-f1": "Zero on the borders, with lines of uneven width.",
  "f1*f2": "The two least distances, multiplied.",
  edge: "The true distance to the cell's border. It needs the Euclidean metric.",
  round: "The distance to the border, with rounded corners. It needs the Euclidean metric.",
  smooth: "F1 without its creases.",
  random: "A random number for each cell.",
  id: "The nearest point's id, as a colour.",
  size: "About how wide the cell is. It varies with variety and density.",
  neighbor: "The id of the cell across the nearest border. It needs the Euclidean metric.",
  crack: "An id for the nearest border, the same from both sides. It needs the Euclidean metric.",
  second: "The second nearest point's id, as a colour.",
};

export const valueHelp = (value: string): string => HELP[value] ?? "";

export const valueLabel = (value: string): string =>
  /^f\d/.test(value) ? value.toUpperCase().replace("-", " − ").replace("*", " × ") : titled(value);
