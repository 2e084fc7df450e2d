// Sorts the files of a drop or a chooser by their kind.

import { messageOf, notify } from "../state/notice.js";
import { RECIPE_ENDING } from "../state/saved.js";
import { Stopped } from "../worker/helper.js";
import { openImage } from "./image.js";
import { openMesh } from "./mesh.js";
import { addRecipe, openMainRecipe } from "./recipes.js";

const MAX_REMARKS = 3;

/** Any kind of picture, so that the decoder can say which kinds it takes. */
const isImage = ({ name, type }: File): boolean =>
  type.startsWith("image/") || /\.(png|jpe?g|exr)$/i.test(name);

/** Opens recipes, pictures and meshes, or says why not. `param` names the image that they are for. */
export async function openFiles(files: File[], param?: string): Promise<void> {
  const remarks: string[] = [];
  let isSuperseded = false;
  async function attempt(file: File, opening: Promise<string | null>): Promise<boolean> {
    try {
      const remark = await opening;
      if (remark !== null) remarks.push(remark);
      return true;
    } catch (error) {
      if (error instanceof Stopped) isSuperseded = true;
      else remarks.push(`${file.name} can't be opened: ${messageOf(error)}.`);
      return false;
    }
  }

  // Recipes go first, as the pictures are for the one that opens.
  const recipes = files.filter(({ name }) => RECIPE_ENDING.test(name));
  const added: File[] = [];
  for (const file of recipes) if (await attempt(file, addRecipe(file))) added.push(file);
  openMainRecipe(added);

  const others = files.filter((file) => !recipes.includes(file));
  for (const file of others) {
    const target = file === others[0] ? param : undefined;
    const isPicture = target !== undefined || isImage(file);
    await attempt(file, isPicture ? openImage(file, target) : openMesh(file));
  }
  if (!isSuperseded) notify(remarks.slice(0, MAX_REMARKS).join(" ") || null);
}
