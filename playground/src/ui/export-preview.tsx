import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { isTransparent } from "../state/look.js";
import { messageOf } from "../state/notice.js";
import type { Plan } from "../takeaway/plan.js";
import { Helper, Stopped } from "../worker/helper.js";

/** A small copy of what Download will make, which need not be what the stage shows. */
export function ExportPreview({ plan }: { plan: Plan }): JSX.Element {
  const [made, setMade] = useState<{ url?: string; problem?: string }>({});
  useEffect(() => {
    const helper = new Helper();
    let url = "";
    setMade({});
    helper
      .run((jobs) => jobs.make(plan.preview))
      .then(({ file }) => {
        url = URL.createObjectURL(new Blob([file], { type: "image/png" }));
        setMade({ url });
      })
      .catch((error) => error instanceof Stopped || setMade({ problem: messageOf(error) }))
      .finally(() => helper.stop());
    return () => {
      helper.stop();
      URL.revokeObjectURL(url);
    };
  }, [JSON.stringify(plan.preview)]);
  return (
    <figure>
      <div>
        {made.url && (
          <img
            class={isTransparent.value ? "checkered" : ""}
            src={made.url}
            alt="Preview of the file"
          />
        )}
      </div>
      <figcaption>{made.problem ?? plan.summary}</figcaption>
    </figure>
  );
}
