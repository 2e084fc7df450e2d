export { type Catalog, catalog, type Look, type OptionInfo, type Word } from "./catalog.js";
export { type FeaturePoints, Labels, type Polygons } from "./cells.js";
export type { Density, DensityFunction, DensityMap } from "./density.js";
export type { BakeOptions, Format } from "./files.js";
export type { Image, ImageSource, Pixels } from "./image.js";
export {
  type About,
  type ImageOptions,
  type LookShaderOptions,
  type MaterialOptions,
  type Output,
  type Param,
  Recipe,
  RecipeError,
  type RecipeOptions,
} from "./recipe.js";
export type { Grid, Points } from "./samples.js";
export type { Language, Shader, ShaderTexture, SourceOptions } from "./shader.js";
export type { Sources } from "./sources.js";
export {
  type Axis,
  type Identity,
  type NoiseImageOptions,
  type Options,
  random,
  type Value,
  Worley,
} from "./worley.js";
