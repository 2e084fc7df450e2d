// The values of image parameters.

import * as engine from "./engine.js";

/** Rows, top first, of grey, grey and alpha, RGB or RGBA. An `ImageData` is one. */
export interface Pixels {
  readonly width: number;
  readonly height: number;
  /** Integers are sRGB, unless the parameter is `image(data)`. Floats are taken as they are. */
  readonly data: Uint8Array | Uint8ClampedArray | Uint16Array | Float32Array | Float64Array;
  readonly colorSpace?: string;
}

/** Pixels; the bytes of a PNG, JPEG or EXR; or an image from `Recipe.getImage`. */
export type ImageSource = Pixels | Uint8Array | ArrayBuffer | Image;

/** A picture in the engine's memory, where each pixel takes 16 bytes. */
export class Image {
  readonly width: number;
  readonly height: number;
  /** Whether it holds raw numbers, and not colours in linear light. */
  readonly isData: boolean;
  /** @internal */
  readonly texels: engine.Image;

  /** @internal */
  constructor(texels: engine.Image, isData: boolean) {
    this.width = texels.width();
    this.height = texels.height();
    this.isData = isData;
    this.texels = texels;
  }

  /** Lets go of it now. The memory comes back once no recipe holds it either. */
  free(): void {
    this.texels.free();
  }
}

/** Unlike `instanceof`, this knows the arrays of other frames. */
const typeOf = (value: unknown): string => Object.prototype.toString.call(value).slice(8, -1);

function fromPixels({ width, height, data, colorSpace }: Pixels, isData: boolean): engine.Image {
  if (!isData && (colorSpace ?? "srgb") !== "srgb") {
    throw new RangeError(`the pixels must be in sRGB, not ${colorSpace}`);
  }
  engine.Image.check_size(width, height);
  const channels = data.length / (width * height);
  if (![1, 2, 3, 4].includes(channels)) {
    throw new RangeError(`${data.length} numbers are not 1 to 4 for each of ${width}x${height}`);
  }
  // The glue copies with `TypedArray.set`, which converts.
  switch (typeOf(data)) {
    case "Uint8Array":
    case "Uint8ClampedArray":
      return engine.Image.from_u8(width, height, channels, data as Uint8Array, isData);
    case "Uint16Array":
      return engine.Image.from_u16(width, height, channels, data as Uint16Array, isData);
    case "Float32Array":
    case "Float64Array":
      return engine.Image.from_f32(width, height, channels, data as Float32Array);
    default:
      throw new TypeError(
        `data must be a Uint8Array, Uint16Array or Float32Array, not ${typeOf(data)}`,
      );
  }
}

function convert(source: unknown, isData: boolean): engine.Image {
  const bytes = typeOf(source) === "ArrayBuffer" ? new Uint8Array(source as ArrayBuffer) : source;
  if (typeOf(bytes) === "Uint8Array") return engine.Image.decode(bytes as Uint8Array, isData);
  if ((source as Pixels | undefined)?.data) return fromPixels(source as Pixels, isData);
  throw new TypeError("give { width, height, data }, or the bytes of a PNG, JPEG or EXR");
}

/**
 * Calls `use` with the engine's form of the image, as this parameter reads it.
 * @internal
 */
export function withImage(
  { name, isData }: { name: string; isData: boolean },
  source: unknown,
  use: (image: engine.Image) => void,
): void {
  if (source instanceof Image) {
    const [wanted, given] = isData ? ["data", "colours"] : ["colours", "data"];
    if (source.isData !== isData) throw new TypeError(`${name}: must be ${wanted}, not ${given}`);
    use(source.texels);
    return;
  }
  let image: engine.Image;
  try {
    image = convert(source, isData);
  } catch (error) {
    if (error instanceof Error) error.message = `${name}: ${error.message}`;
    throw error;
  }
  use(image);
  image.free();
}
