// Saves the picture as a PNG file, at the pack's window scale and without the HUD.

import { picture } from "./play-scene-stage.js";
import { announce } from "./play-screen.js";

/** A browser makes no canvas that is much larger. */
const MAX_SIDE = 8192;

export async function savePhoto() {
  const svg = picture();
  const { x, y, width, height } = svg.viewBox.baseVal;
  const scale = Math.min(Number(getComputedStyle(svg).getPropertyValue("--most")), MAX_SIDE / Math.max(width, height));
  const canvas = Object.assign(document.createElement("canvas"), { width: width * scale, height: height * scale });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const fromScreen = new DOMMatrix().scale(scale).translate(-x, -y).multiply(svg.getScreenCTM()?.inverse());
  const name = document.title;

  const parts = /** @type {SVGGraphicsElement[]} */ ([
    ...svg.querySelectorAll(".set :is(rect, polygon, image, path), [data-pin] :is(path, text)"),
  ]).filter((part) => getComputedStyle(part).display !== "none");
  for (const { place, draw } of await Promise.all(parts.map((part) => trace(part, pen)))) {
    pen.setTransform(fromScreen.multiply(place ?? undefined));
    draw();
  }
  canvas.toBlob((png) => {
    if (!png) return;
    const link = Object.assign(document.createElement("a"), {
      href: URL.createObjectURL(png),
      download: `${name}.png`,
    });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
    announce("The picture is saved.");
  });
}

/**
 * Notes a part of the picture as it is now, and loads what it takes to draw it.
 * @param {SVGGraphicsElement} part
 * @param {CanvasRenderingContext2D} pen
 */
async function trace(part, pen) {
  const [place, box, { fill, fontSize, fontFamily }] = [part.getScreenCTM(), part.getBBox(), getComputedStyle(part)];
  const attribute = (/** @type {string} */ name) => part.getAttribute(name) ?? "";
  const art = part instanceof SVGImageElement ? Object.assign(new Image(), { src: attribute("href") }) : undefined;
  await art?.decode().catch(() => {});

  function draw() {
    Object.assign(pen, { fillStyle: fill, font: `${fontSize} ${fontFamily}`, textAlign: "center" });
    if (art?.naturalWidth) {
      const fit = Math.min(box.width / art.naturalWidth, box.height / art.naturalHeight);
      const [width, height] = [art.naturalWidth * fit, art.naturalHeight * fit];
      pen.drawImage(art, box.x + (box.width - width) / 2, box.y + (box.height - height) / 2, width, height);
    } else if (part instanceof SVGRectElement) pen.fillRect(box.x, box.y, box.width, box.height);
    else if (part instanceof SVGTextElement) pen.fillText(part.textContent ?? "", 0, Number(attribute("y")));
    else if (!art) pen.fill(new Path2D(attribute("d") || `M${attribute("points")}Z`), "evenodd");
  }
  return { place, draw };
}
