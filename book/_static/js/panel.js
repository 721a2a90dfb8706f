// One panel of a scene: its title, axes, marks and legend, fitted to the width that it is given.
import { format } from "d3-format";
import { scaleLinear, scaleLog } from "d3-scale";
import { element, fill, fillEach } from "./dom.js";
import { heat, legendEntry, shape, words } from "./marks.js";
import { label, letters } from "./text.js";

const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const TICK = { color: "gray", size: 13 };
const LABEL = { color: "ink", size: 14 };

function tickName(value) {
  const size = Math.abs(value);
  if (size === 0 || (size >= 1e-3 && size < 1e5)) return format(".5~r")(value);
  const [mantissa, exponent] = format(".3~e")(value).split("e");
  const power = exponent.replace("+", "").replace("-", "⁻").replace(/\d/g, (d) => SUPERSCRIPTS[d]);
  return `${mantissa === "1" ? "" : `${mantissa}×`}10${power}`;
}

function ticks(axis, scale, count) {
  if (axis.ticks) {
    return axis.ticks.filter(([at]) => at >= Math.min(...axis.limits) && at <= Math.max(...axis.limits));
  }
  let values = scale.ticks(count);
  if (axis.log) {
    const leading = (digits) => values.filter((v) => digits.test(v.toExponential(1)));
    const powers = leading(/^1\.0/);
    values = [powers, leading(/^[125]\.0/), values].find((some) => some.length > 2) ?? values;
    const step = Math.ceil(values.length / (count + 2));
    values = values.filter((_, index) => index % step === 0);
  }
  return values.map((value) => [value, tickName(value)]);
}

function layout(panel, room) {
  const [x, y] = [panel.x, panel.y].map((axis) => (axis.log ? scaleLog : scaleLinear)().domain(axis.limits));
  const rows = panel.axes ? ticks(panel.y, y, Math.min(6, panel.height / 45)) : [];
  const left = panel.axes ? 12 + 6.6 * Math.max(3, ...rows.map(([, name]) => letters(name))) : 8;
  const top = panel.axes && panel.y.label ? 28 : 8;
  let [width, height] = [room - left - (panel.axes ? 14 : 8), panel.height];
  if (panel.equal) {
    const ratio = Math.abs((y.domain()[1] - y.domain()[0]) / (x.domain()[1] - x.domain()[0]));
    height = Math.min(height, width * ratio);
    width = height / ratio;
  }
  x.range([left, left + width]);
  y.range([top + height, top]);
  const columns = panel.axes ? ticks(panel.x, x, Math.min(7, width / 60)) : [];
  const below = panel.axes ? (panel.x.label ? 44 : 26) : 8;
  const box = [left + width + (panel.axes ? 14 : 8), top + height + below];
  return { x, y, rows, columns, left, top, width, height, box };
}

function axes(panel, { x, y, rows, columns, left, top, width, height }) {
  const bottom = top + height;
  const grid =
    rows.map(([at]) => `M${left},${y(at)}h${width}`).join("") +
    columns.map(([at]) => `M${x(at)},${top}v${height}`).join("");
  // The labels come first, where they stay however many ticks there are.
  const names = [
    words(panel.x.label, left + width / 2, bottom + 33, { ...LABEL, align: "center" }),
    words(panel.y.label, 4, 10, { ...LABEL, align: "left" }),
    ...rows.map(([at, name]) => words(name, left - 6, y(at), { ...TICK, align: "right" })),
    ...columns.map(([at, name]) => words(name, x(at), bottom + 13, { ...TICK, align: "center" })),
  ];
  return {
    lines: `<path class="grid" d="${grid}"/><path class="spines" d="M${left},${top}v${height}h${width}"/>`,
    names,
  };
}

export class PanelView {
  constructor(parent) {
    this.root = element("div", "panel", parent);
    this.title = element("div", "panel-title", this.root);
    this.plot = element("div", "panel-plot", this.root);
    this.frame = element("div", "layer", this.plot);
    this.canvas = element("canvas", "layer", this.plot);
    this.drawing = element("div", "layer", this.plot);
    this.legend = element("div", "panel-legend", this.root);
  }

  draw(panel, room) {
    if (panel === this.shown && room === this.room) return;
    [this.shown, this.room] = [panel, room];
    const plan = (this.plan = layout(panel, room));
    const { x, y, left, top, width, height, box } = plan;
    const size = `width="${box[0]}" height="${box[1]}"`;
    const frame = panel.axes ? axes(panel, plan) : { lines: "", names: [] };
    const shapes = panel.marks.map((mark) => shape(mark, x, y)).join("");
    const texts = panel.marks
      .filter((mark) => mark.kind === "Text")
      .map((mark) => words(mark.text, x(mark.x[0]) + mark.shift[0], y(mark.y[0]) - mark.shift[1], mark));
    // An inner <svg> clips the marks to the axes.
    const view = `x="${left}" y="${top}" width="${width}" height="${height}" viewBox="${left} ${top} ${width} ${height}"`;
    const clipped = panel.axes ? `<svg class="clip" ${view}>${shapes}</svg>` : shapes;

    this.plot.style.cssText = `width:${box[0]}px;height:${box[1]}px`;
    fill(this.title, label(panel.title));
    fillEach(this.frame, [`<svg ${size}>${frame.lines}</svg>`, ...frame.names]);
    fillEach(this.drawing, [`<svg ${size}>${clipped}</svg>`, ...texts]);
    fill(this.legend, panel.marks.map(legendEntry).join(""));
    this.paint(panel.marks.filter((mark) => mark.kind === "Heatmap"), plan);
  }

  paint(heatmaps, { x, y, left, top, width, height }) {
    this.canvas.hidden = !heatmaps.length;
    if (!heatmaps.length) return;
    this.canvas.style.cssText = `left:${left}px;top:${top}px;width:${width}px;height:${height}px`;
    Object.assign(this.canvas, { width: Math.round(width), height: Math.round(height) });
    const context = this.canvas.getContext("2d");
    context.translate(-left, -top);
    for (const mark of heatmaps) heat(context, mark, x, y);
  }
}
