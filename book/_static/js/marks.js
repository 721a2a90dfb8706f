// Each kind of mark in course_nn.viz.marks, drawn. `x` and `y` map data to pixels.
import { line } from "d3-shape";
import { label } from "./text.js";

const paint = (color) => `var(--figure-${color})`;
const round = (pixels) => Math.round(pixels * 10) / 10;
// Browsers stall on dashes along a line that is billions of pixels long.
const FAR = 2e4;
const near = (pixels) => round(Math.max(-FAR, Math.min(FAR, pixels)));

// The runs of drawable points between the gaps.
function pieces(mark, x, y) {
  const runs = [[]];
  mark.x.forEach((value, index) => {
    const point = [x(value), y(mark.y[index])];
    const drawable = value !== null && mark.y[index] !== null && point.every(Number.isFinite);
    if (drawable) runs.at(-1).push(point.map(near));
    else runs.push([]);
  });
  return runs.filter((run) => run.length);
}

function stroke({ color, width, dash }) {
  const dashes = DASHES[dash].map((length) => length * width).join(" ") || "none";
  return `fill="none" stroke="${paint(color)}" stroke-width="${width}" stroke-dasharray="${dashes}"`;
}

const circle = (r) => `m${-r},0a${r},${r} 0 1 0 ${2 * r},0a${r},${r} 0 1 0 ${-2 * r},0`;
const OUTLINES = {
  circle,
  ring: circle,
  square: (r) => `m${-r},${-r}h${2 * r}v${2 * r}h${-2 * r}z`,
  triangle: (r) => `m0,${-1.2 * r}l${1.15 * r},${2.1 * r}h${-2.3 * r}z`,
  diamond: (r) => `m0,${-1.2 * r}l${1.2 * r},${1.2 * r} ${-1.2 * r},${1.2 * r} ${-1.2 * r},${-1.2 * r}z`,
  cross: (r) => `m${-r},${-r}l${2 * r},${2 * r}m0,${-2 * r}l${-2 * r},${2 * r}`,
};

function markers(points, marker, size, color) {
  const outline = OUTLINES[marker](size / 2);
  const path = points.map((point) => `M${point}${outline}`).join("");
  const hollow = marker === "ring" || marker === "cross";
  const look = hollow
    ? stroke({ color, width: marker === "ring" ? 1.5 : 2, dash: "solid" })
    : `fill="${paint(color)}"`;
  return `<path d="${path}" ${look}/>`;
}

function arrowhead(run, { color, width }) {
  const [tipX, tipY] = run.at(-1);
  const before = run.findLast(([x, y]) => x !== tipX || y !== tipY);
  if (!before) return "";
  const degrees = (Math.atan2(tipY - before[1], tipX - before[0]) * 180) / Math.PI;
  const length = 5 + 2 * width;
  return `<path d="M${width},0l${-length},${0.4 * length}v${-0.8 * length}z" fill="${paint(color)}"
    transform="translate(${tipX},${tipY}) rotate(${round(degrees)})"/>`;
}

const SHAPES = {
  Line(mark, x, y) {
    const runs = pieces(mark, x, y);
    const every = Math.max(1, Math.floor(mark.x.length / 8));
    const marked = runs.flat().filter((_, index) => index % every === 0);
    return (
      `<path d="${runs.map(line()).join("")}" ${stroke(mark)}/>` +
      (mark.marker ? markers(marked, mark.marker, 6, mark.color) : "") +
      (mark.arrow ? runs.map((run) => arrowhead(run, mark)).join("") : "")
    );
  },
  Points: (mark, x, y) => markers(pieces(mark, x, y).flat(), mark.marker, mark.size, mark.color),
  Area: (mark, x, y) =>
    `<path d="${pieces(mark, x, y).map(line()).join("Z")}" fill="${paint(mark.color)}"/>`,
  Rule(mark, x, y) {
    const across = mark.x === null ? x.range() : [mark.x, mark.x].map(x);
    const up = mark.y === null ? y.range() : [mark.y, mark.y].map(y);
    if (![...across, ...up].every(Number.isFinite)) return "";
    return `<path d="M${across[0]},${up[0]}L${across[1]},${up[1]}" ${stroke(mark)}/>`;
  },
};

export const shape = (mark, x, y) =>
  mark.kind in SHAPES ? `<g opacity="${mark.opacity ?? 1}">${SHAPES[mark.kind](mark, x, y)}</g>` : "";

// Words are HTML above the drawing, where KaTeX can typeset them.
export function words(text, left, top, { align, color, size, boxed, opacity = 1 }) {
  const back = { left: 0, center: -50, right: -100 }[align];
  return `<span class="words${boxed ? " boxed" : ""}" style="left:${round(left)}px;top:${round(top)}px;
    transform:translate(${back}%,-50%);text-align:${align};color:${paint(color)};
    font-size:${size}px;opacity:${opacity}">${label(text)}</span>`;
}

export function heat(context, mark, x, y) {
  const [rows, columns] = mark.shape;
  const levels = atob(mark.levels);
  const image = new ImageData(columns, rows);
  for (let byte = 0; byte < image.data.length; byte++) {
    image.data[byte] = mark.palette[4 * levels.charCodeAt(byte >> 2) + (byte & 3)];
  }
  const tile = new OffscreenCanvas(columns, rows);
  tile.getContext("2d").putImageData(image, 0, 0);
  const [left, right] = mark.xlim.map(x);
  const [bottom, top] = mark.ylim.map(y);
  context.save();
  context.imageSmoothingEnabled = mark.smooth;
  context.transform((right - left) / columns, 0, 0, (top - bottom) / rows, left, bottom);
  context.drawImage(tile, 0, 0);
  context.restore();
}

const same = (pixels) => pixels;
const SAMPLES = {
  Line: (mark) =>
    shape({ ...mark, x: [0, 26], y: [6, 6], marker: null, arrow: false }, same, same) +
    (mark.marker ? markers([[13, 6]], mark.marker, 6, mark.color) : ""),
  Points: (mark) => shape({ ...mark, x: [18], y: [6], size: Math.min(Math.max(mark.size, 6), 10) }, same, same),
  Area: (mark) => shape({ ...mark, x: [10, 26, 26, 10], y: [1, 1, 11, 11] }, same, same),
  Rule: (mark) => `<path d="M0,6H26" ${stroke(mark)}/>`,
};

export function legendEntry(mark) {
  if (!mark.label || mark.kind === "Text") return "";
  if (mark.kind !== "Heatmap") {
    return `<span><svg width="26" height="12">${SAMPLES[mark.kind](mark)}</svg>${label(mark.label)}</span>`;
  }
  const swatches = mark.key.map(
    ([name, [red, green, blue, opacity]]) =>
      `<i style="background:rgb(${red} ${green} ${blue} / ${opacity / 255})"></i>${label(name)}`,
  );
  return `<span>${label(mark.label)}${swatches.join("")}</span>`;
}
