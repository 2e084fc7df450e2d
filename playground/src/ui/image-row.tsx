import type { JSX } from "preact";
import { useEffect, useId, useRef, useState } from "preact/hooks";
import { previews } from "../draw/previews.js";
import { openFiles } from "../files/open.js";
import { imageFiles } from "../state/images.js";
import type { ImageParam } from "../state/inputs.js";
import { chooseImage } from "../state/look.js";
import { state } from "../state/store.js";
import { FileInput, IconButton, Row, titled } from "./fields.js";

function Thumbnail({ png }: { png: Blob | undefined }): JSX.Element {
  const [url, setUrl] = useState<string>();
  useEffect(() => {
    const made = png && URL.createObjectURL(png);
    setUrl(made);
    return () => made && URL.revokeObjectURL(made);
  }, [png]);
  return <span class="swatch">{url && <img src={url} alt="" />}</span>;
}

/** An image parameter: its picture, which takes a click or a drop. */
export function ImageRow({ param }: { param: ImageParam }): JSX.Element {
  const [id, input] = [useId(), useRef<HTMLInputElement>(null)];
  const label = titled(param.name);
  const chosen = state.value.own?.images.find((image) => image.param === param.name);
  const preview = previews.value.get(param.name);
  const shown = typeof preview === "object" ? preview : undefined;
  const detail =
    chosen === undefined
      ? "Drop or choose a picture"
      : !imageFiles.value.has(chosen.key)
        ? "The browser lost it: choose it again"
        : (shown?.size.join(" × ") ?? String(preview ?? "Reading…"));
  return (
    <Row id={id} label={label} help={param.help}>
      <div class="image wide" data-image={param.name}>
        <button
          type="button"
          id={id}
          aria-describedby={`${id}-file`}
          onClick={() => input.current?.click()}
        >
          <Thumbnail png={shown?.thumbnail} />
          <span id={`${id}-file`}>
            <span>{chosen?.fileName ?? "Built-in picture"}</span> <small>{detail}</small>
          </span>
        </button>
        {chosen !== undefined && (
          <IconButton
            icon="close"
            label={`Clear ${label}`}
            onClick={() => chooseImage(param.name, null)}
          />
        )}
        <FileInput
          input={input}
          accept=".png,.jpg,.jpeg,.exr"
          onFiles={(files) => openFiles(files, param.name)}
        />
      </div>
    </Row>
  );
}
