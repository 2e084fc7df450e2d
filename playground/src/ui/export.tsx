// The dialog that takes the work home: as a file, or as code.

import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { catalog, type Format, type Language } from "worley";
import { stageSize } from "../draw/loop.js";
import { hasOutput, isBlank, mistake, shownMap } from "../state/look.js";
import { listed, messageOf, notify } from "../state/notice.js";
import { NORMAL_MAP } from "../state/state.js";
import { phase, state } from "../state/store.js";
import { cancel, download, progress } from "../takeaway/download.js";
import { type Choices, type Plan, planOf, usualSize } from "../takeaway/plan.js";
import { SNIPPETS, type Snippet, snippetOf } from "../takeaway/snippets.js";
import { ExportPreview } from "./export-preview.js";
import {
  type Choice,
  CopyButton,
  choicesOf,
  IconButton,
  Menu,
  MenuRow,
  Section,
  Segments,
  TextRow,
} from "./fields.js";
import { Icon } from "./icons.js";

const FORMATS: Choice<Format>[] = [
  { value: "png", label: "PNG" },
  { value: "exr", label: "OpenEXR" },
  { value: "ktx2", label: "KTX2" },
  { value: "dds", label: "DDS" },
  { value: "npy", label: "NumPy" },
  { value: "gif", label: "GIF" },
];
const SIZES = ["512", "1024", "2048", "4096", "1920x1080", "3840x2160", "128x128x128"];

const spelled = (name: string): string =>
  name === "gltf" ? "glTF" : name.replace(/^.(?:.sl$)?/, (start) => start.toUpperCase());

/** Kept from one opening to the next. Without a size, it is the usual one. */
const chosen = signal<Omit<Choices, "size"> & { size?: string }>({
  kind: "image",
  format: "png",
  target: "blender",
});
const snippet = signal<Snippet>("command");
const language = signal<Language>("glsl");
/** How the last download ended. */
const outcome = signal("");

function Download({ choices, plan }: { choices: Choices; plan: Plan | string }): JSX.Element {
  const isBaking = progress.value !== null;
  const choose = (change: Partial<Choices>): void => {
    chosen.value = { ...chosen.value, ...change };
    outcome.value = "";
  };
  async function start({ detail: clicks }: MouseEvent): Promise<void> {
    if (isBaking || clicks > 1 || typeof plan === "string") return;
    outcome.value = "";
    outcome.value = await download(plan);
    if (!document.querySelector("dialog")) notify(outcome.value);
  }
  const isLook = state.value.view === "looks";
  const kinds: Choice<Choices["kind"]>[] = [
    { value: "image", label: "Image" },
    { value: "material", label: "Material", disabled: !canBeMaterial() },
  ];
  const targets = (catalog.targets as Choices["target"][]).map((value) => ({
    value,
    label: spelled(value),
  }));
  const isNormal = isLook && shownMap(state.value) === NORMAL_MAP;
  const action = isLook && (
    <Segments
      label="Kind"
      choices={kinds}
      value={choices.kind}
      disabled={isBaking}
      onChange={(kind) => choose({ kind })}
    />
  );
  return (
    <Section title="Download" action={action}>
      {typeof plan === "string" ? (
        <figure>
          <div />
        </figure>
      ) : (
        <ExportPreview plan={plan} />
      )}
      <TextRow
        label="Size"
        suggestions={SIZES}
        value={choices.size}
        disabled={isBaking}
        onChange={(size) => choose({ size })}
      />
      {choices.kind === "material" ? (
        <MenuRow
          label="For"
          choices={targets}
          value={choices.target}
          disabled={isBaking}
          onChange={(target) => choose({ target })}
        />
      ) : (
        <MenuRow
          label="Format"
          choices={FORMATS}
          value={isNormal ? "png" : choices.format}
          disabled={isBaking || isNormal}
          onChange={(format) => choose({ format })}
        />
      )}
      <div class="actions">
        {isBaking && <progress aria-label="Progress" value={progress.value ?? 0} />}
        <p role="status" hidden={isBaking}>
          {typeof plan === "string" ? plan : outcome.value}
        </p>
        {/* Not in Download's place, where the second click of a double click would land on it. */}
        {isBaking && (
          <button type="button" onClick={cancel}>
            Cancel
          </button>
        )}
        <button
          type="button"
          class="primary"
          disabled={typeof plan === "string"}
          aria-disabled={isBaking || undefined}
          onClick={start}
        >
          <Icon name="download" />
          Download
        </button>
      </div>
    </Section>
  );
}

function Code({ plan }: { plan: Plan | string }): JSX.Element {
  const { view, slice, preview } = state.value;
  const look = typeof plan !== "string" && "recipe" in plan ? plan.recipe : undefined;
  const isNormal = look?.map === NORMAL_MAP;
  const pictures = look?.recipe.images.map(({ fileName }) => fileName) ?? [];
  const box = useRef<HTMLTextAreaElement>(null);
  const dimensions = (view === "noise" ? slice : preview === "solid") ? 3 : 2;
  const text =
    typeof plan === "string" ? "" : snippetOf(plan, snippet.value, language.value, dimensions);
  const languages = catalog.languages.map((value) => ({
    value,
    label: `${spelled(value)}, ${dimensions}D`,
  }));
  const action = (
    <Segments
      label="Code"
      choices={choicesOf(SNIPPETS)}
      value={snippet.value}
      onChange={(kind) => {
        snippet.value = kind;
      }}
    />
  );
  return (
    <Section title="Copy" action={action}>
      <textarea
        ref={box}
        readOnly
        aria-label="Code to copy"
        value={text}
        wrap={snippet.value === "command" ? "soft" : "off"}
      />
      <div class="actions">
        {pictures.length > 0 && (
          <p>
            {snippet.value === "shader"
              ? `It does not hold ${listed(pictures)}: bind each picture as a texture.`
              : `Run it in the folder that holds ${listed(pictures)}.`}
          </p>
        )}
        {snippet.value === "shader" && isNormal && (
          <p>This is the height. Its slopes are the normals.</p>
        )}
        {snippet.value === "shader" && (
          <Menu
            label="Language"
            choices={languages}
            value={language.value}
            onChange={(chosen) => {
              language.value = chosen;
            }}
          />
        )}
        <CopyButton
          icon="copy"
          label="Copy"
          text={() => text}
          onFailure={() => box.current?.select()}
        />
      </div>
    </Section>
  );
}

const canBeMaterial = (): boolean =>
  state.value.view === "looks" && (hasOutput("color") || hasOutput("height"));

export function ExportDialog({ onClose }: { onClose(): void }): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const moment = useRef(phase.peek());
  useEffect(() => {
    dialog.current?.showModal();
    outcome.value = "";
  }, []);

  const isLook = state.value.view === "looks";
  const kind = canBeMaterial() ? chosen.value.kind : "image";
  const usual = usualSize(state.value, { ...chosen.value, kind }, stageSize.value);
  const choices = { ...chosen.value, kind, size: chosen.value.size ?? usual };
  let plan: Plan | string;
  try {
    plan = planOf(state.value, moment.current, choices);
  } catch (error) {
    plan = messageOf(error);
  }
  return (
    <dialog ref={dialog} aria-labelledby="export-title" onClose={onClose}>
      <header>
        <h2 id="export-title">Take it home</h2>
        <IconButton icon="close" label="Close" onClick={() => dialog.current?.close()} />
      </header>
      <p>
        {isLook && mistake.value && !isBlank.value
          ? "The recipe has a mistake, so this is its last good version."
          : "Made in this tab, with the same pixels as the command line's."}
      </p>
      <Download choices={choices} plan={plan} />
      <Code plan={plan} />
    </dialog>
  );
}
