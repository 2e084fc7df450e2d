// The picture, and the controls that float on it.

import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { cpuReason, isBusy, retryGpu, stageSize, startPainting } from "../draw/loop.js";
import { startOverlay } from "../draw/overlay.js";
import { COLORS } from "../draw/pen.js";
import { probed } from "../draw/probe.js";
import { isAnimated } from "../draw/scene.js";
import { droppedMesh } from "../files/mesh.js";
import { openFiles } from "../files/open.js";
import {
  functionsOnly,
  hasOutput,
  isBlank,
  isTransparent,
  recipe,
  shownMap,
} from "../state/look.js";
import { notice, notify } from "../state/notice.js";
import { aboveHorizon, hasLamp, NORMAL_MAP, type State } from "../state/state.js";
import { setPlaying, state, update } from "../state/store.js";
import { type Choice, choicesOf, FileInput, IconButton, Menu, Segments } from "./fields.js";
import { listenForGestures, placeOf, resetCamera, zoom } from "./gestures.js";
import { Icon } from "./icons.js";
import { ARROWS } from "./keys.js";
import { valueLabel } from "./values.js";

/** How far from the middle the lamp's handle is at the horizon, in shorter sides of the stage. */
const LAMP_REACH = 0.46;

const CPU_REASONS = {
  missing: "No WebGL2: drawing on the CPU",
  lost: "Drawing on the CPU",
  refused: "Drawing on the CPU",
  heavy: "A heavy link: drawing on the CPU",
};

function Picture(): JSX.Element {
  const [frame, holder, overlay] = [
    useRef<HTMLDivElement>(null),
    useRef<HTMLDivElement>(null),
    useRef<HTMLCanvasElement>(null),
  ];
  useEffect(() => {
    const element = frame.current;
    if (!element || !holder.current || !overlay.current) return;
    const measure = (): void => {
      const [width, height] = [Math.max(element.clientWidth, 1), Math.max(element.clientHeight, 1)];
      if (stageSize.value.join() !== [width, height].join()) stageSize.value = [width, height];
    };
    measure();
    new ResizeObserver(measure).observe(element);
    listenForGestures(element);
    startPainting(holder.current);
    startOverlay(overlay.current);
  }, []);
  return (
    <div
      class="picture"
      ref={frame}
      role="application"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes the keys that its description names
      tabIndex={0}
      aria-label="Picture"
      aria-description="Arrow keys move it, plus and minus zoom, and the space bar pauses"
      aria-busy={isBusy.value}
    >
      <div ref={holder} />
      <canvas ref={overlay} />
    </div>
  );
}

function MeshMenu(): JSX.Element {
  const file = droppedMesh.value;
  const input = useRef<HTMLInputElement>(null);
  const choices: Choice<State["mesh"]>[] = choicesOf(["sphere", "knot", "cube"]);
  if (file !== null) choices.push({ value: "file", label: file.name });
  const { mesh } = state.value;
  const value = mesh === "file" && file === null ? "sphere" : mesh;
  return (
    <div class="pill">
      <Menu label="Mesh" choices={choices} value={value} onChange={(mesh) => update({ mesh })} />
      <button
        type="button"
        title="An OBJ, STL or GLB. You can also drop one on the page."
        onClick={() => input.current?.click()}
      >
        Open…
      </button>
      <FileInput input={input} onFiles={openFiles} />
    </div>
  );
}

function Previews(): JSX.Element {
  const now = state.value;
  const needsGpu = cpuReason.value !== null;
  const previews: Choice<State["preview"]>[] = [
    { value: "flat", label: "Flat" },
    { value: "tiled", label: "3×3" },
    { value: "lit", label: "Lit", disabled: needsGpu || !hasOutput("height") },
    { value: "solid", label: "Solid", disabled: needsGpu },
  ];
  const maps: Choice<string>[] = [
    { value: "", label: "Picture" },
    ...recipe.value.about.outputs.map(({ name }) => ({ value: name, label: name })),
    { value: NORMAL_MAP, label: "normal map", disabled: !hasOutput("height") },
  ];
  return (
    <>
      <div class="pill">
        <Segments
          label="Preview"
          choices={previews}
          value={now.preview}
          onChange={(preview) => update({ preview })}
        />
      </div>
      {now.preview === "solid" && <MeshMenu />}
      {(now.preview === "flat" || now.preview === "tiled") && (
        <div class="pill">
          <Menu
            label="Map"
            choices={maps}
            value={shownMap(now)}
            onChange={(map) => update({ map })}
          />
        </div>
      )}
    </>
  );
}

function Lamp(): JSX.Element {
  const [x, y] = state.value.lamp;
  const reach = LAMP_REACH * Math.min(...stageSize.value);
  const moveTo = (x: number, y: number): void => update({ lamp: aboveHorizon([x, y]) }, "lamp");
  return (
    <button
      type="button"
      class="lamp"
      aria-label="Light"
      title="Drag the light, or use the arrow keys"
      style={{ translate: `${x * reach}px ${-y * reach}px` }}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={(event) => {
        const { currentTarget: handle, pointerId } = event;
        if (!handle.hasPointerCapture(pointerId) || !handle.parentElement) return;
        const [right, down] = placeOf(event, handle.parentElement);
        moveTo(right / reach, -down / reach);
      }}
      onKeyDown={(event) => {
        const arrow = ARROWS[event.key];
        if (arrow === undefined) return;
        event.preventDefault();
        moveTo(x + 0.08 * arrow[0], y - 0.08 * arrow[1]);
      }}
    >
      <Icon name="sun" />
    </button>
  );
}

function Readings(): JSX.Element | null {
  if (probed.value === null) return null;
  const { readings, request } = probed.value;
  const at = request.at.map((x, axis) => (axis < 2 ? x.toFixed(request.digits) : x));
  const colors: Record<string, string> = COLORS;
  return (
    <dl class="readings" aria-label="Values under the cursor">
      {[["at", at.join(", ")] as const, ...readings].map(([name, text]) => (
        <div key={name}>
          <dt style={{ color: colors[name] }}>{valueLabel(name)}</dt>
          <dd>{text}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Stage(): JSX.Element {
  const { view, playing } = state.value;
  const reason = cpuReason.value;
  return (
    <div class={isTransparent.value ? "stage checkered" : "stage"}>
      <Picture />
      {hasLamp(state.value) && reason === null && <Lamp />}
      <div class="tools top">{view === "looks" ? <Previews /> : <Readings />}</div>
      <div class="tools bottom">
        {isAnimated.value && (
          <div class="pill">
            <IconButton
              icon={playing ? "pause" : "play"}
              label={playing ? "Pause" : "Play"}
              onClick={() => setPlaying(!playing)}
            />
          </div>
        )}
        {view === "looks" && isBlank.value && (
          <div class="pill">
            <span class="note">
              {functionsOnly.value ? "Functions have no picture" : "Mend the recipe to see it"}
            </span>
          </div>
        )}
        {reason !== null && (
          <div class="pill">
            <span class="note">{CPU_REASONS[reason]}</span>
            {(reason === "heavy" || reason === "refused") && (
              <button type="button" onClick={retryGpu}>
                Use the GPU
              </button>
            )}
          </div>
        )}
        <div class="pill last">
          <IconButton icon="minus" label="Zoom out" onClick={() => zoom(2 / 3)} />
          <IconButton icon="fit" label="Reset the view" onClick={resetCamera} />
          <IconButton icon="plus" label="Zoom in" onClick={() => zoom(1.5)} />
        </div>
      </div>
      <div class="notice" role="alert">
        {notice.value !== null && (
          <>
            <p>{notice.value}</p>
            <IconButton icon="close" label="Dismiss" onClick={() => notify(null)} />
          </>
        )}
      </div>
    </div>
  );
}
