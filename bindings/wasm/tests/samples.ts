// Recipes and pictures that the package's tests and the playground's share.

import { crc32 } from "node:zlib";
import { PNG } from "pngjs";

export const SHAPES =
  "fn ring(d, age) = sin(40 * (d - age)) * smoothstep(0.15, 0, abs(d - age)) * (1 - age)\n";

export const RAIN = `// Rain on a photo, and a few pebbles.
use "shapes.worley"
param photo = image                      // --set photo=wall.png

drops  = scatter(p, count: 6, reach: 1.2, sum: s => ring(length(s.offset), fract(phase + random(s.id))))
pebble = scatter(p, count: 9, reach: 0.8, top: s => 0.7 * random(s.id) - length(s.offset))
bed    = look("mud", p, plates: 4)
pane   = cells(p, count: 40)

out height = max(0.3 * bed.height + 0.05 * drops, pebble.value)
out color  = pebble.value > 0 ? ramp(random(pebble.id), #555, #aaa) : sample(photo, pane.point)
`;

/** RGBA that differs along x and along y, so that a flip or a turn shows. */
export function wall(width = 24, height = 16) {
  const pixel = (x, y) => [(255 * x) / width, (255 * y) / height, x < width / 3 ? 200 : 30, 255];
  const pixels = Array.from({ length: width * height }, (_, at) =>
    pixel(at % width, Math.floor(at / width)),
  );
  return { width, height, data: Uint8ClampedArray.from(pixels.flat()) };
}

export const pngOf = ({ width, height, data }): Buffer =>
  PNG.sync.write(Object.assign(new PNG({ width, height }), { data: Buffer.from(data) }));

/** The same picture as a phone on its side stores it: turned left, with a note to turn it back. */
export function sidewaysPngOf({ width, height, data }): Buffer {
  const pixels = new Uint32Array(data.buffer);
  const turned = pixels.map(
    (_, at) => pixels[((at % height) + 1) * width - 1 - Math.floor(at / height)],
  );
  const png = pngOf({ width: height, height: width, data: new Uint8Array(turned.buffer) });
  // One big-endian TIFF entry: tag 0x112, the orientation, is 6.
  const exif = Buffer.from("4d4d002a00000008000101120003000000010006000000000000", "hex");
  const chunk = Buffer.concat([Buffer.alloc(4), Buffer.from("eXIf"), exif, Buffer.alloc(4)]);
  chunk.writeUInt32BE(exif.length);
  chunk.writeUInt32BE(crc32(chunk.subarray(4, -4)), chunk.length - 4);
  const afterHeader = 33;
  return Buffer.concat([png.subarray(0, afterHeader), chunk, png.subarray(afterHeader)]);
}
