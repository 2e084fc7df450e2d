import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { Icon } from "./icons.js";

/** A view's controls. Its Help button shows each one's help as text, which needs no hovering. */
export function Panel(props: {
  kind: "looks" | "noise";
  label: string;
  title: string;
  summary: string;
  children: ComponentChildren;
}): JSX.Element {
  // The noise view is where the terms are learned. A look's editor needs the room.
  const [isExplained, setExplained] = useState(props.kind === "noise");
  return (
    <aside class={`panel ${props.kind}${isExplained ? " explained" : ""}`} aria-label={props.label}>
      <header>
        <hgroup>
          <h2>{props.title}</h2>
          <p>{props.summary}</p>
        </hgroup>
        <button type="button" aria-pressed={isExplained} onClick={() => setExplained(!isExplained)}>
          <Icon name="help" />
          Help
        </button>
      </header>
      {props.children}
    </aside>
  );
}
