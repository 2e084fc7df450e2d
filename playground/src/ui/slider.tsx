// The controls for numbers: a box to type in, and a slider beside it.

import type { JSX } from "preact";
import { useId, useRef, useState } from "preact/hooks";
import { clamp } from "../maths.js";
import { MAX_SEED } from "../state/state.js";
import { type FieldProps, IconButton, Row } from "./fields.js";
import { ARROWS, historyKey } from "./keys.js";

/** A finger that goes this many pixels sideways is sliding, and not tapping or scrolling. */
const SLIDE = 8;

type Bounds = { min: number; max: number; whole?: boolean };

/** Takes a number when it is entered, and says so if it is out of range. */
function NumberBox(props: FieldProps<number> & Bounds & { id?: string }): JSX.Element {
  const { label, min, max, whole, value } = props;
  // The text from when the box takes the focus, so that a running animation does not overwrite it.
  const [draft, setDraft] = useState<{ text: string; isTyped: boolean } | null>(null);
  return (
    <input
      type="number"
      id={props.id}
      aria-label={props.id ? undefined : `${label}, as a number`}
      {...{ min, max, step: whole ? 1 : "any", disabled: props.disabled }}
      value={draft?.text ?? value}
      required
      onFocus={({ currentTarget: box }) => {
        setDraft({ text: box.value, isTyped: false });
        box.select();
      }}
      onInput={({ currentTarget: box }) => setDraft({ text: box.value, isTyped: true })}
      onBlur={() => setDraft(null)}
      onKeyDown={(event) => {
        const action = historyKey(event);
        if (action === null) return;
        // Typing that has not been entered is not in the page's history, so it is undone here.
        if (draft?.isTyped) {
          event.preventDefault();
          event.stopPropagation();
        }
        if (action === "undo" || !draft?.isTyped) setDraft(null);
      }}
      onChange={({ currentTarget: box }) => {
        if (!box.reportValidity()) return;
        setDraft(null);
        props.onChange(box.valueAsNumber);
      }}
    />
  );
}

/** A power of ten that goes into the track 100 to 1,000 times. */
const stepOf = ({ min, max, whole }: Bounds): number =>
  whole ? 1 : 10 ** Math.floor(Math.log10((max - min) / 100 || 1));

/** The nearest whole number of steps, or else one of the track's ends. */
function snapped(value: number, bounds: Bounds): number {
  const [{ min, max }, step] = [bounds, stepOf(bounds)];
  if (value <= min || value >= max) return clamp(value, min, max);
  return clamp(Number((Math.round(value / step) * step).toPrecision(12)), min, max);
}

function Track(props: FieldProps<number> & Bounds & { id: string }): JSX.Element {
  const { id, min, max, whole, value, disabled } = props;
  // A browser moves the thumb as soon as a finger lands, though the finger may only mean to scroll.
  // So the move is held back until the finger slides sideways, or lifts without having scrolled.
  const finger = useRef<{ x: number; y: number; wanted?: number } | null>(null);
  function release(): void {
    const wanted = finger.current?.wanted;
    finger.current = null;
    if (wanted !== undefined) props.onChange(wanted);
  }
  const drop = (): void => {
    finger.current = null;
  };
  return (
    <input
      type="range"
      // With a step, the browser would stop short of an end that is not a whole number of steps.
      {...{ id, min, max, step: whole ? 1 : "any", value, disabled }}
      aria-description={props.help}
      style={{ "--filled": `${100 * clamp((value - min) / (max - min), 0, 1)}%` }}
      // Without a step, browsers differ in how far an arrow key goes.
      onKeyDown={(event) => {
        const [right, down] = ARROWS[event.key] ?? [0, 0];
        if (right === down || event.altKey || event.metaKey) return;
        event.preventDefault();
        props.onChange(snapped(value + (right - down) * stepOf(props), props));
      }}
      onPointerDown={({ pointerType, clientX: x, clientY: y }) => {
        finger.current = pointerType === "touch" ? { x, y } : null;
      }}
      onPointerMove={({ clientX, clientY }) => {
        const { x = clientX, y = clientY } = finger.current ?? {};
        if (Math.abs(clientX - x) > Math.max(SLIDE, Math.abs(clientY - y))) release();
      }}
      onPointerUp={release}
      onTouchEnd={drop}
      onTouchCancel={drop}
      onInput={({ currentTarget: track }) => {
        const wanted = snapped(track.valueAsNumber, props);
        if (finger.current === null) return props.onChange(wanted);
        finger.current.wanted = wanted;
        track.valueAsNumber = value;
      }}
    />
  );
}

/** `track` is the part of the range that the slider covers. The rest can be typed. */
export function Slider(
  props: FieldProps<number> & Bounds & { track?: readonly [number, number] | undefined },
): JSX.Element {
  const id = useId();
  const [min, max] = props.track ?? [props.min, props.max];
  return (
    <Row id={id} {...props}>
      <Track {...props} {...{ id, min, max }} />
      <NumberBox {...props} />
    </Row>
  );
}

export function Seed(props: Omit<FieldProps<number>, "label">): JSX.Element {
  const id = useId();
  const shuffle = (): void => props.onChange(Math.floor(Math.random() * 100_000));
  return (
    <Row id={id} label="Seed" help="Picks the pattern">
      <span class="wide seed">
        <NumberBox {...props} id={id} label="Seed" min={0} max={MAX_SEED} whole />
        <IconButton icon="dice" label="Shuffle the seed" onClick={shuffle} />
      </span>
    </Row>
  );
}
