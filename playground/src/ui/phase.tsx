import type { JSX } from "preact";
import { isAnimated } from "../draw/scene.js";
import { rounded } from "../maths.js";
import { phase, setPlaying, update } from "../state/store.js";
import { Slider } from "./slider.js";

/** A component of its own, as it changes on every frame. */
export function Phase(): JSX.Element {
  return (
    <Slider
      label="Phase"
      help="Where the animation is in its loop"
      min={0}
      max={1}
      value={isAnimated.value ? rounded(phase.value, 4) : 0}
      disabled={!isAnimated.value}
      onChange={(phase) => {
        setPlaying(false);
        update({ phase }, "phase");
      }}
    />
  );
}
